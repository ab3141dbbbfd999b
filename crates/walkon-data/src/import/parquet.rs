//! Parquet files. Lists and groups become columns as they do in JSON.

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;

use super::damaged;
use super::table::{Cell, Table};
use crate::{Error, Result, limits};

fn broken(cause: impl std::fmt::Display) -> Error {
    damaged("Parquet file", cause)
}

pub(super) fn read(bytes: Vec<u8>) -> Result<Table> {
    let reader = SerializedFileReader::new(bytes::Bytes::from(bytes)).map_err(broken)?;
    let (metadata, size) = (reader.metadata(), |count: i64| usize::try_from(count).unwrap_or(usize::MAX));
    let columns = metadata.file_metadata().schema_descr().columns();
    limits::COLUMNS.check(columns.len())?;
    limits::NESTING.check(columns.iter().map(|column| column.path().parts().len()).max().unwrap_or(0))?;
    let chunks = || metadata.row_groups().iter().flat_map(|group| group.columns());
    limits::CELLS.check(chunks().map(|chunk| size(chunk.num_values())).fold(0, usize::saturating_add))?;
    let unpacked = chunks().map(|chunk| size(chunk.uncompressed_size())).fold(0, usize::saturating_add);
    limits::FILE_BYTES.check(unpacked).map_err(|error| error.at("unpacked"))?;

    let (mut table, mut name) = (Table::new("row"), String::new());
    for record in reader.get_row_iter(None).map_err(broken)? {
        let row = table.add_row(table.rows() + 1)?;
        for (key, field) in record.map_err(broken)?.get_column_iter() {
            name.clone_from(key);
            store(&mut table, row, &mut name, field)?;
        }
    }
    table.drop_placeholders();
    Ok(table)
}

fn store(table: &mut Table, row: usize, name: &mut String, field: &Field) -> Result<()> {
    let length = name.len();
    let mut store_part = |part: &dyn std::fmt::Display, field: &Field| {
        super::table::name_part(name, length, part);
        store(table, row, name, field)
    };
    let text;
    let cell = match field {
        Field::Group(group) => {
            return group.get_column_iter().try_for_each(|(key, field)| store_part(key, field));
        }
        Field::ListInternal(list) => {
            return list.elements().iter().enumerate().try_for_each(|(at, field)| store_part(&at, field));
        }
        Field::MapInternal(map) => {
            return map
                .entries()
                .iter()
                .try_for_each(|(key, field)| store_part(&key.to_string().trim_matches('"'), field));
        }
        Field::Null => Cell::Empty,
        Field::Bool(value) => Cell::flag(*value),
        Field::Str(text) => Cell::Text(text),
        Field::Bytes(bytes) => bytes.as_utf8().map_or(Cell::Empty, Cell::Text),
        Field::Double(value) => Cell::Number(*value),
        Field::Float(value) => Cell::Number(f64::from(*value)),
        Field::Int(value) => Cell::Number(f64::from(*value)),
        Field::Long(value) if value.unsigned_abs() < 1 << 53 => Cell::Number(*value as f64),
        Field::TimeMillis(time) => Cell::Number(f64::from(*time) / 1e3),
        Field::TimestampMillis(time) => Cell::Number(*time as f64 / 1e3),
        Field::TimeMicros(time) | Field::TimestampMicros(time) => Cell::Number(*time as f64 / 1e6),
        other => {
            text = other.to_string();
            super::number::read_cell(&text, Some(super::DecimalMark::Point))?
        }
    };
    let column = table.column(name)?;
    column.single |= matches!(field, Field::Float(_));
    column.set(row, cell)
}
