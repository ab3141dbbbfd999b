use std::sync::Arc;

use parquet::data_type::{ByteArrayType, DoubleType};
use parquet::file::writer::SerializedFileWriter;
use proptest::prelude::*;
use rust_xlsxwriter::Workbook;

use crate::sample::*;

fn workbook(first_row: u32, as_text: bool, sheets: &[&str]) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for name in sheets {
        let sheet = workbook.add_worksheet().set_name(*name).unwrap();
        sheet.write(0, 1, "Tuesday's run").unwrap();
        for (row, cells) in (first_row..).zip(rows()) {
            for (column, text) in (1..).zip(cells) {
                match (text.parse::<f64>(), text.parse::<bool>()) {
                    (Ok(number), _) if !as_text => sheet.write(row, column, number),
                    (_, Ok(flag)) if !as_text => sheet.write(row, column, flag),
                    _ => sheet.write(row, column, text),
                }
                .unwrap();
            }
        }
    }
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_workbook_reads_as_its_csv_does() {
    assert_is_sample("numbers", read("a.xlsx", workbook(0, false, &["log"])));
    assert_is_sample("text under a title", read("a.xlsx", workbook(3, true, &["log"])));
    let two = workbook(0, false, &["one", "two"]);
    assert!(refusal("a.xlsx", &two).contains("--sheet"));
    assert_is_sample("a chosen sheet", read_with("a.xlsx", two, |options| options.sheet = Some("two".into())));
}

fn parquet() -> Vec<u8> {
    let is_number = |column: usize| rows()[1][column].parse::<f64>().is_ok();
    let field = |(at, name)| {
        if is_number(at) { format!("optional double {name};") } else { format!("optional binary {name} (UTF8);") }
    };
    let fields: String = rows()[0].iter().enumerate().map(field).collect();
    let schema = parquet::schema::parser::parse_message_type(&format!("message log {{{fields}}}")).unwrap();
    let mut writer = SerializedFileWriter::new(Vec::new(), Arc::new(schema), Arc::default()).unwrap();
    let mut group = writer.next_row_group().unwrap();
    for at in 0..rows()[0].len() {
        let cells: Vec<_> = rows()[1..].iter().map(|row| row[at]).collect();
        let levels: Vec<_> = cells.iter().map(|cell| i16::from(!cell.is_empty())).collect();
        let (filled, mut column) =
            (cells.into_iter().filter(|cell| !cell.is_empty()), group.next_column().unwrap().unwrap());
        match is_number(at) {
            true => column.typed::<DoubleType>().write_batch(
                &filled.map(|cell| cell.parse().unwrap()).collect::<Vec<_>>(),
                Some(&levels),
                None,
            ),
            false => column.typed::<ByteArrayType>().write_batch(
                &filled.map(Into::into).collect::<Vec<_>>(),
                Some(&levels),
                None,
            ),
        }
        .unwrap();
        column.close().unwrap();
    }
    group.close().unwrap();
    writer.into_inner().unwrap()
}

#[test]
fn parquet_reads_as_its_csv_does() {
    assert_is_sample("Parquet", read("a.parquet", parquet()));
}

fn sized(body: &[u8]) -> Vec<u8> {
    [&[body.len() as u8], body].concat()
}

/// A protobuf field that holds bytes.
fn field(tag: u8, body: &[u8]) -> Vec<u8> {
    [vec![tag << 3 | 2], sized(body)].concat()
}

/// Four steps of one sensor and one branch of three options. The second step is `done`.
fn demo(is_old: bool) -> Vec<u8> {
    let mut bytes = sized(&[3 << 3, 4]);
    bytes.resize(33, 0);
    bytes.extend(sized(&if is_old { [vec![1 << 3, 2], field(3, &[3])].concat() } else { field(9, &field(3, &[3])) }));
    for step in 0..4u8 {
        let floats = field(4, &field(1, [f32::from(step), 0.5].map(f32::to_le_bytes).as_flattened()));
        let sensor = [floats, field(8, if is_old { b"" } else { b"ray" })].concat();
        let info =
            [vec![7 << 3 | 5], 1f32.to_le_bytes().to_vec(), vec![8 << 3, u8::from(step == 1)], field(13, &sensor)];
        let action = if is_old { field(1, &f32::from(step % 3).to_le_bytes()) } else { field(7, &[step % 3]) };
        bytes.extend(sized(&[field(1, &info.concat()), field(2, &action)].concat()));
    }
    bytes
}

#[test]
fn unity_demos_read_in_both_encodings() {
    for (is_old, names, second_episode) in
        [(false, ["ray_0", "ray_1"], 2..4), (true, ["observation_0", "observation_1"], 1..4)]
    {
        let recording = read("a.demo", demo(is_old)).unwrap();
        assert_eq!(
            (sense_names(&recording), recording.schema().actions[0].name.as_str()),
            (names.to_vec(), "discrete_0")
        );
        assert_eq!(recording.senses(), [0.0, 0.5, 1.0, 0.5, 2.0, 0.5, 3.0, 0.5]);
        assert_eq!(
            (recording.actions(), &recording.episodes()[1].frames),
            (&[0.0, 1.0, 2.0, 0.0][..], &second_episode)
        );
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for (name, bytes) in [("a.xlsx", workbook(0, false, &["log"])), ("a.parquet", parquet()), ("a.demo", demo(false))] {
        assert!(refusal(name, &bytes[..bytes.len() - 20]).contains("not a whole"), "{name}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn damaged_bytes_are_refused_or_give_whole_frames(kind in 0..3, at: prop::sample::Index, byte: u8) {
        let (name, mut bytes) = match kind { 0 => ("a.xlsx", workbook(0, false, &["log"])), 1 => ("a.parquet", parquet()), _ => ("a.demo", demo(false)) };
        *at.get_mut(&mut bytes) = byte;
        if let Ok(recording) = read(name, bytes) {
            prop_assert_eq!(recording.senses().len(), recording.len() * recording.schema().senses.len());
        }
    }
}
