use crate::Folder;

/// Writes the shards of `size` queens as `{tag}1`, `{tag}2` and so on.
fn write_shards(folder: &Folder, tag: &str, size: u32, parts: u32) {
    for part in 1..=parts {
        let arguments = format!("count --example queens -D size={size} --shard {part}/{parts}");
        let result = folder.run(&format!("{arguments} --json")).exits(0).out;
        folder.write(&format!("{tag}{part}"), result);
    }
}

fn eight_queens() -> Folder {
    let folder = Folder::new();
    write_shards(&folder, "a", 8, 3);
    folder
}

fn read(folder: &Folder, name: &str) -> String {
    std::fs::read_to_string(folder.path(name)).unwrap()
}

#[test]
fn shards_add_up_in_any_order_and_a_repeat_counts_once() {
    let folder = eight_queens();
    assert_eq!(folder.run("merge a3 a1 a2 a1").exits(0).out, "92\n");
    folder.write("both", read(&folder, "a2") + &read(&folder, "a1"));
    let merged = folder.run("merge both a3 --json").exits(0).json();
    assert!(merged["count"] == "92" && merged["status"] == "solved");
}

#[test]
fn a_total_of_zero_is_unsolvable() {
    let folder = Folder::new();
    write_shards(&folder, "a", 3, 2);
    let merged = folder.run("merge a1 a2 --json").exits(1).json();
    assert!(merged["count"] == "0" && merged["status"] == "unsolvable");
}

#[test]
fn a_gap_and_a_foreign_shard_are_refused_by_name() {
    let folder = eight_queens();
    write_shards(&folder, "nine", 9, 3);
    write_shards(&folder, "half", 8, 2);
    for (files, words) in [
        ("a1 a3", "shard 2/3 is missing"),
        ("a2", "shards 1/3 and 3/3 are missing"),
        ("a1 a2 nine3", "nine3: shard 3/3 is of another model"),
        ("a1 a2 a3 half1", "half1: shard 1/2 is of another number"),
    ] {
        folder.run(&format!("merge {files}")).exits(2).says(words);
    }
}

#[test]
fn an_unfinished_or_damaged_result_is_refused_by_name() {
    let folder = eight_queens();
    let result = |flags: &str| {
        folder
            .run(&format!("count --example queens --json {flags}"))
            .out
    };
    let sound = read(&folder, "a3");
    for (content, words) in [
        (
            result("-D size=24 --shard 3/3 --time-limit 0.1"),
            "unfinished",
        ),
        (result("-D size=8"), "no field `shard`"),
        (
            sound.replace(r#""split":""#, r#""split":"0"#),
            "split by another",
        ),
        (sound.replace(r#""count":""#, r#""count":"1"#), "in a3"),
        (sound.replace(r#""count":""#, r#""count":"-"#), "digits"),
        (sound.replace(r#""part":3"#, r#""part":4"#), "no part 4"),
        (sound[..sound.len() / 2].into(), "not the result"),
        (String::new(), "empty"),
    ] {
        folder.write("bad", content);
        let run = folder.run("merge a1 a2 a3 bad");
        assert_eq!(run.exits(2).says("bad: ").says(words).out, "");
    }
}
