use super::*;

const SMALL: &str = "1..2.....3.....4";
const PUZZLE: &str =
    ".43....6.7..3..2..6...9....8.......1.9....6.521.73.8...........9.......635.2.....";
const ANSWER: &str =
    "543172968789356214621498573835649721497821635216735849172563498984517326358264197";

/// Each puzzle's cells, or its refusal.
fn puzzles(text: &str) -> Vec<String> {
    let parts = Some(parts(text))
        .filter(|parts| parts.len() > 1)
        .unwrap_or(vec![text]);
    let cells = |part| match read(&mut Source::new(part, 1)) {
        Ok(sudoku) => sudoku
            .clues()
            .into_iter()
            .map(|digit| Alphabet::FromOne.mark(digit))
            .collect(),
        Err(error) => error.to_string(),
    };
    parts.into_iter().map(cells).collect()
}

/// The rows of `PUZZLE`, with each cell and each row as these write them.
fn typed(cell: impl Fn(char) -> String, row: impl Fn(usize, Vec<String>) -> String) -> String {
    let cells = PUZZLE.chars().map(cell).collect_vec();
    cells
        .chunks(9)
        .enumerate()
        .map(|(at, cells)| row(at, cells.to_vec()) + "\n")
        .collect()
}

#[test]
fn every_way_to_type_a_small_grid_reads_the_same() {
    for text in [
        "1..2\n....\n.3..\n...4",
        "# easy\n1 0 | 0 2\n0 0 | 0 0\n----+----\n0 3 | 0 0\n0 0 | 0 4\n",
        "┌──┬──┐\n│1_│_2│\n│__│__│\n├──┼──┤\n│_3│__│\n│__│_4│\n└──┴──┘",
        "Grid 01\n1 - | x 2\n. . | . .\n- - + - -\n-3--\n...4",
        "1--2\n----\n\n-3--\n---4",
        "1,,,2\n,,,\n,3,,\n,,,4\n",
        "1\t\t\t2\n\t\t\t\n\t3\t\t\n\t\t\t4\n",
        "[[1,0,0,2],\n[0,0,0,0],\n[0,3,0,0],\n[0,0,0,4]]",
        "id,puzzle\n7,1..2.....3.....4",
    ] {
        assert!(fits(text), "{text}");
        assert_eq!(puzzles(text), [SMALL], "{text}");
    }
}

#[test]
fn titles_headers_row_numbers_and_points_change_nothing() {
    let titles = ["", "Monday,,,,,,,,\n,,,,,,,,\n"];
    let headers = [
        "A,B,C,D,E,F,G,H,I",
        "1,2,3,4,5,6,7,8,9",
        "0,1,2,3,4,5,6,7,8",
        "c1,c2,c3,c4,c5,c6,c7,c8,c9",
        "",
    ];
    let cells = [("0", ""), ("", ""), (".", ""), ("0.0", ".0"), ("", ".0")];
    for (title, header, first, (blank, point)) in
        itertools::iproduct!(titles, headers, [None, Some(0), Some(1)], cells)
    {
        let cell = |mark| {
            if mark == '.' {
                blank.into()
            } else {
                format!("{mark}{point}")
            }
        };
        let label = |at: usize| first.map_or(String::new(), |first| format!("{},", first + at));
        let corner = if first.is_some() && !header.is_empty() {
            ","
        } else {
            ""
        };
        let rows = typed(cell, |at, cells| label(at) + &cells.join(","));
        let text = format!("{title}{corner}{header}\n{rows}");
        assert!(fits(&text), "{text}");
        assert_eq!(puzzles(&text), [PUZZLE], "{text}");
    }
}

#[test]
fn clues_that_happen_to_count_are_kept() {
    let text = "1,2,3,4\n3,0,0,0\n2,0,0,0\n4,0,0,0";
    assert_eq!(puzzles(text), ["12343...2...4..."]);
    assert_eq!(
        puzzles("1 0 0 0\n2 0 0 0\n3 0 0 0\n4 0 0 0"),
        ["1...2...3...4..."]
    );
}

#[test]
fn titles_and_blank_lines_part_grids_and_bands_stay_together() {
    let plain = typed(String::from, |_, cells| cells.concat());
    let banded = typed(String::from, |at, cells| {
        cells.join(" ") + ["", "", "\n"][at % 3]
    });
    let saved = typed(
        |mark| mark.to_string().replace('.', ""),
        |_, cells| cells.join(","),
    );
    for (grid, between) in itertools::iproduct!([&plain, &banded, &saved], ["Grid 02\n", "\n"]) {
        assert_eq!(
            puzzles(&format!("{grid}{between}{grid}")),
            [PUZZLE; 2],
            "{grid}{between}"
        );
    }
    assert_eq!(puzzles(&plain.repeat(3)), [PUZZLE; 3]);
    let read = puzzles(&format!("{}\n{plain}", &plain[10..]));
    assert!(
        read[0].contains("needs 9 rows, not 8") && read[1] == PUZZLE,
        "{read:?}"
    );
}

#[test]
fn a_puzzle_is_found_among_other_columns() {
    for line in [
        format!("{PUZZLE}, 3.5 hard"),
        format!("12,{ANSWER},{PUZZLE},24"),
        format!("\"Ann, \"\"Bo\"\"\nand Cy\",\"{PUZZLE}\",{ANSWER}"),
        format!("000483920175 {}  2.5", PUZZLE.replace('.', "0")),
        PUZZLE.chars().join(","),
    ] {
        let text = format!("source,question,answer,rating\n{line}\n\n# note\n{line}\n");
        assert!(fits(&text), "{text}");
        assert_eq!(puzzles(&text), [PUZZLE; 2]);
    }
    for mangled in [
        PUZZLE.replace('.', "?"),
        PUZZLE.replace('.', " "),
        "4.3E+79".into(),
    ] {
        assert!(puzzles(&format!("{mangled},{ANSWER}"))[0].contains("no puzzle that can be read"));
    }
    assert!(puzzles(&format!("{},{ANSWER}", &PUZZLE[1..]))[0].contains("80 cells"));
    assert!(puzzles(&format!("{PUZZLE} {}1", &PUZZLE[1..]))[0].contains("second puzzle"));
}

#[test]
fn sixteen_small_puzzles_are_no_large_grid() {
    for count in [2, 16, 17] {
        assert_eq!(
            puzzles(&format!("{SMALL}\n").repeat(count)),
            vec![SMALL; count]
        );
    }
    let sparse = "1234............\n".to_owned() + &"................\n".repeat(15);
    assert_eq!(puzzles(&sparse), [sparse.replace('\n', "")]);
}

#[test]
fn a_large_grid_keeps_its_alphabet() {
    let digit = |cell: usize| match cell % 3 {
        0 => 0,
        _ => ((4 * (cell / 16) + cell / 64 + cell) % 16 + 1) as u8,
    };
    let digits = (0..256).map(digit).collect_vec();
    let marked = |alphabet: Alphabet| {
        digits
            .iter()
            .map(move |&digit| alphabet.mark(digit).to_string())
    };
    let numbers = digits.iter().map(u8::to_string).collect_vec();
    let zeroed = marked(Alphabet::FromOne)
        .map(|mark| mark.replace('.', "0"))
        .collect();
    let all = [Alphabet::FromOne, Alphabet::FromZero, Alphabet::Letters]
        .map(|own| (marked(own).collect_vec(), own));
    for (marks, alphabet) in all
        .into_iter()
        .chain([numbers, zeroed].map(|marks| (marks, Alphabet::FromOne)))
    {
        let rows = marks.chunks(16).map(|row| row.join(" ")).join("\n");
        for text in [
            rows.to_lowercase(),
            format!("Grid 01\n{rows}"),
            marks.join(","),
        ] {
            let sudoku = read(&mut Source::new(&text, 1)).unwrap();
            assert!(fits(&text), "{text}");
            assert_eq!((sudoku.clues(), sudoku.display), (digits.clone(), alphabet));
        }
    }
}

#[test]
fn what_shows_no_sign_of_a_sudoku_does_not_fit() {
    for text in [
        "....\n....\n....\n....",
        "....\nXXX.\n.X..\n....",
        "0100\n1110\n0100\n0000",
        "4 4\n- 1 - -\n- 3 2 1\n2 - - -\n- 2 - -",
        "1,2,2,1\n2,2,1,3\n3,1,3,3\n1,1,2,2",
    ] {
        assert!(!fits(text), "{text}");
    }
}

#[test]
fn faults_have_their_place() {
    for (text, start) in [
        (
            "1..2\n..?.\n....\n....",
            "line 2, column 3: `?` is no digit",
        ),
        (
            "1..2\n...\n....\n....",
            "line 2, column 1: this row has 3 cells",
        ),
        (
            "1..2\n....\n....",
            "line 3, column 1: a grid with rows of 4 cells needs 4 rows",
        ),
        (
            "0...\n..1.\n.2..\n...3",
            "line 1, column 1: the grid has both `0` and `.` and no 4",
        ),
        (&".".repeat(80), "line 1, column 1: this line has 80 cells"),
    ] {
        assert!(puzzles(text)[0].starts_with(start), "{:?}", puzzles(text));
    }
}

#[test]
fn the_regions_of_a_jigsaw_are_neither_a_second_grid_nor_titles() {
    let grid = "- - - -\n3 - - -\n- - - -\n1 - 3 4\n";
    let numbered = puzzles(&format!("{grid}1 1 1 2\n3 1 2 2\n3 3 4 2\n3 4 4 4"));
    assert!(numbered[0].starts_with("line 5, column 1: this grid looks like regions"));
    for text in [
        format!("1112\n3122\n3342\n3444\n\n{grid}"),
        "1.....2..3.....4 1112312233423444".into(),
        "puzzle,regions\n1.....2..3.....4,1112312233423444".into(),
        format!("2{}\n{}", ".".repeat(80), "111222333".repeat(9)),
    ] {
        assert!(puzzles(&text)[0].contains("looks like regions"), "{text}");
    }
    assert!(!fits(".3.1\n2...\n..3.\n1..2"));
    let lettered = puzzles(&format!("{grid}A A A B\nC A B B\nC C D B\nC D D D"));
    assert!(lettered[0].starts_with("line 7, column 1"), "{lettered:?}");
}
