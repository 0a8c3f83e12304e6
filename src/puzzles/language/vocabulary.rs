//! The words that are written in the language itself. A model's own names come before them.
//!
//! Those of grids read the model's `rows` and `cols`, and those of lines a kind's `lines` and `pairs`.

/// Each word with its parameters, and what it stands for.
pub(super) const WORDS: &[(&str, &str)] = &[
    // Lists.
    ("enumerate(xs)", "[(i, xs[i]) for i in range(len(xs))]"),
    ("reversed(xs)", "xs[::-1]"),
    ("windows(xs, n)", "[xs[i:i + n] for i in range(len(xs) - n + 1)]"),
    ("at(xs, places)", "[xs[p] for p in places]"),
    (".zip(lists)", "[[xs[i] for xs in lists] for i in range(min(len(xs) for xs in lists))]"),
    (".forwards(xs, by)", "[xs[i] for i in range(0, len(xs), max(by, 0))]"),
    (
        ".backwards(xs, start, end, by)",
        "[xs[i] for last in [len(xs) - 1]
          for ends in [[max(k + last + 1, -1) if k < 0 else min(k, last) for k in start + end]]
          for i in range(ends[0] if len(start) else last, ends[len(start)] if len(end) else -1, min(by, 0))]",
    ),
    (".unsigned(end)", "range(end + 1)[end]"),
    // Grids.
    ("cells", "[(r, c) for r in range(rows) for c in range(cols)]"),
    ("directions", "[(0, 1), (1, 0), (0, -1), (-1, 0)]"),
    ("inside(p)", "0 <= p[0] < rows and 0 <= p[1] < cols"),
    ("index(p)", "p[0] * cols + p[1]"),
    ("step(p, d, n)", "(p[0] + n * d[0], p[1] + n * d[1])"),
    ("adjacent(p)", "[q for d in directions for q in [step(p, d, 1)] if inside(q)]"),
    (
        "around(p)",
        "[(r, c) for r in range(max(p[0] - 1, 0), min(p[0] + 2, rows))
          for c in range(max(p[1] - 1, 0), min(p[1] + 2, cols)) if r != p[0] or c != p[1]]",
    ),
    ("edges", "[(p, q) for p in cells for d in directions[:2] for q in [step(p, d, 1)] if inside(q)]"),
    ("numbered(pairs)", "[(index(p), index(q)) for p, q in pairs]"),
    ("row(r)", "cells[r * cols:(r + 1) * cols]"),
    ("column(c)", "cells[c::cols]"),
    ("squares", "[[(r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)] for r, c in cells if r + 1 < rows and c + 1 < cols]"),
    (
        "reach(p, d)",
        "max(0, min([p[k] if d[k] < 0 else (rows, cols)[k] - 1 - p[k] for k in (0, 1) if d[k] != 0]))",
    ),
    ("ray(p, d)", "[step(p, d, n) for n in range(1, reach(p, d) + 1)]"),
    (
        "sight(p, d, walls)",
        "[step(p, d, n) for end in [reach(p, d) + 1]
          for n in range(1, min([end] + [k for k in range(1, end) if walls[p[0] + k * d[0]][p[1] + k * d[1]]]))]",
    ),
    (
        "regions_of(names)",
        "[own for k in range(min(at(names, cells)), max(at(names, cells)) + 1)
          for own in [[(r, c) for r in range(rows) if k in names[r] for c in range(cols) if names[r][c] == k]]
          if len(own) > 0]",
    ),
    ("one_area(xs)", "connected(xs, numbered(edges))"),
    // Deals.
    ("chance(p, percent)", "random[p] % 100 < percent"),
    ("lucky(p, others)", "all(random[p] <= random[q] for q in others)"),
    // Lines.
    (
        "line(p, q)",
        "lines[min(p[0], q[0])][min(p[1], q[1])][p[0] != q[0]]
         if min(p + q) >= 0 and max(p[0], q[0]) < len(lines) and max(p[1], q[1]) < len(lines[0]) else 0",
    ),
    ("arm(p, d)", "line(p, step(p, d, 1))"),
    ("degree(p)", "sum(arm(p, d) for d in directions)"),
    ("drawn", "[line(p, q) for p, q in pairs]"),
    ("one_loop", "single_loop(drawn, [[p[0] * (cols + 1) + p[1] for p in pair] for pair in pairs])"),
];

pub(super) fn name_of(signature: &str) -> &str {
    signature.split('(').next().unwrap_or_default().trim()
}
