use std::path::Path;

use walkon_view::{ErrorKind, Figure, Look, Plot, Replay, Report};

/// A report with `text` in every place that takes text.
fn filled_with(text: &str) -> String {
    let owned = text.to_owned();
    let mut replay = Replay::new(text);
    let actor = replay.actor(text, Look::Ball, [1.0; 3], [0; 3]);
    replay.explain(actor, text, &[(owned.clone(), owned.clone())], std::slice::from_ref(&owned));
    replay.event(actor, text);
    Report::new(text)
        .intro(text)
        .replay(replay)
        .figure(Figure::new(text, text).goal(text, true))
        .plot(Plot::lines(text, text, text).series(text, &[[0.0, 1.0]]))
        .plot(Plot::bars(text, text).bar(text, 1.0))
        .listing(text, text)
        .note(text, text)
        .table(text, &[text], &[vec![owned]])
        .to_html()
}

#[test]
fn text_adds_no_tags_and_no_attributes() {
    let hostile = filled_with("</script><img onerror=\"x\"><!--");
    assert_eq!(hostile.matches('<').count(), filled_with("plain").matches('<').count());
    assert!(!hostile.contains("onerror=\""));
    assert!(hostile.contains("<h1>&lt;/script&gt;&lt;img onerror=&quot;x&quot;&gt;&lt;!--</h1>"));
}

#[test]
fn every_module_is_in_the_page_and_nothing_is_fetched() {
    let html = filled_with("plain");
    assert!(!html.contains("://"));
    for folder in ["page", "viewer"] {
        for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("web").join(folder).read_dir().unwrap() {
            let name = file.unwrap().file_name().into_string().unwrap();
            assert!(!name.ends_with(".js") || html.contains(&format!("\"{folder}/{name}\":\"data:")), "{name}");
        }
    }
}

#[test]
fn a_report_without_a_replay_has_no_script() {
    assert!(!Report::new("Empty").to_html().contains("<script"));
}

#[test]
fn sections_keep_their_order_and_line_breaks_part_paragraphs() {
    let html = Report::new("").note("One", "a\r\n\nb").listing("Two", "").table("Three", &[], &[vec![]]).to_html();
    assert!(html.contains("<p>a</p><p>b</p>"));
    assert!(["<h2>One", "<h2>Two", "<h2>Three"].map(|title| html.find(title).unwrap()).is_sorted());
}

#[test]
fn goals_are_counted() {
    let figure = || Figure::new("", "");
    let mut report = Report::new("");
    report.figure(figure()).figure(figure().goal("", true)).figure(figure().goal("", false));
    assert!(report.to_html().contains("Goals met: 1 of 2"));
}

#[test]
fn saving_writes_the_page_or_names_the_file() {
    let (report, folder) = (Report::new("Saved"), Path::new(env!("CARGO_TARGET_TMPDIR")));
    report.save(folder.join("saved.html")).unwrap();
    assert_eq!(std::fs::read_to_string(folder.join("saved.html")).unwrap(), report.to_html());
    let error = report.save(folder.join("missing/lost.html")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Io);
    assert!(error.to_string().contains("lost.html"));
}
