use std::cell::Cell;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::*;

fn overlap(a: &str, b: &str) -> bool {
    let (a, b) = (PathPattern::parse(a), PathPattern::parse(b));
    assert_eq!(a.overlaps(&b), b.overlaps(&a));
    a.overlaps(&b)
}

#[test]
fn paths_overlap_when_a_file_could_match_both() {
    for (a, b) in [
        ("./a//b.md (new, short)", "a/b.md"),
        ("a", "a/b/c.md"),
        ("v1.2/", "v1.2"),
        ("a/**/*.md", "a/b.*"),
        ("a/{b,c/{d,e}}.md", "a/c/e.md"),
        ("a/{{x}}.md", "a/<name>.md"),
        ("$OUT/b.md", "x/y/b.md"),
        ("app/[id]/page.tsx", "app/*/page.tsx"),
        ("к?т.md", "кот.md"),
    ] {
        assert!(overlap(a, b), "{a} {b}");
    }
    for (a, b) in [
        ("a", "ab/c.md"),
        ("a/*.md", "a/b/c.md"),
        ("a/*/**", "a/b.md"),
        ("a/**/*.md", "a/**/*.json"),
        ("a/{{x}}{{y}}/c.md", "a/b/b/c.md"),
        ("{{file}}", "a.md"),
        ("app/[id]/page.tsx", "app/i/page.tsx"),
        ("/a/b.md", "a/b.md"),
    ] {
        assert!(!overlap(a, b), "{a} {b}");
    }
}

#[test]
fn a_glob_past_the_limits_stands_for_its_folder() {
    for glob in ["{a,b}".repeat(40), "*a".repeat(50_000), "{a,".repeat(100) + &"}".repeat(100)] {
        let glob = format!("work/{glob}.md");
        assert!(overlap(&glob, "work/z.json") && !overlap(&glob, "out/a.md"));
    }
}

/// Every path of up to `segments` segments, each of up to `letters` letters of `a` and `b`.
fn every_path(segments: usize, letters: usize) -> Vec<String> {
    let joined = |parts: &[String], most: usize, gap: &str| {
        let of_length =
            |length| itertools::repeat_n(parts.iter(), length).multi_cartesian_product();
        (1..=most).flat_map(of_length).map(|it| it.into_iter().join(gap)).collect_vec()
    };
    joined(&joined(&["a".into(), "b".into()], letters, ""), segments, "/")
}

fn random_glob(random: &mut fastrand::Rng, parts: &[&str], most: usize, gap: &str) -> String {
    (0..random.usize(1..=most)).map(|_| parts[random.usize(..parts.len())]).join(gap)
}

/// The paths that a regular expression made from `glob` accepts.
fn matching(glob: &str, paths: &[String]) -> BTreeSet<usize> {
    let segment = |it: &str| match it {
        "**" => "([ab]+/)*".to_owned(),
        _ => it.replace('*', "[ab]*").replace('?', "[ab]") + "/",
    };
    let regex = regex::Regex::new(&format!("^{}$", glob.split('/').map(segment).join(""))).unwrap();
    paths.iter().positions(|path| regex.is_match(&format!("{path}/"))).collect()
}

#[test]
fn overlap_agrees_with_trying_every_path() {
    let mut random = fastrand::Rng::with_seed(7);
    // Two globs of n parts that overlap share a path of at most 2n parts.
    let within_a_segment = (&["a", "b", "?", "*"][..], 4, "", every_path(1, 8));
    let across_segments = (&["a", "b", "*", "**"][..], 4, "/", every_path(8, 1));
    let both = (&["a", "ab", "?", "a*", "*b", "??", "**"][..], 2, "/", every_path(3, 2));
    for (parts, most, gap, paths) in [within_a_segment, across_segments, both] {
        let globs = (0..120).map(|_| random_glob(&mut random, parts, most, gap));
        let globs = globs.filter(|it| gap == "/" || !it.contains("**")).unique();
        let globs = globs.map(|it| (Glob::new(it.split('/')), matching(&it, &paths))).collect_vec();
        for ((a, of_a), (b, of_b)) in globs.iter().cartesian_product(&globs) {
            assert_eq!(a.overlaps(b, &Cell::default()), !of_a.is_disjoint(of_b), "{a:?} {b:?}");
        }
    }
}

#[test]
fn a_set_finds_what_comparing_every_pair_finds() {
    let mut random = fastrand::Rng::with_seed(11);
    let parts = ["a", "b", "ab", "a.x", "b.y", "*", "**", "a*", "*.x", "?b", "{a,b.y}", "$V", "é"];
    let paths = (0..300).map(|_| random_glob(&mut random, &parts, 4, "/"));
    let paths = paths.map(|it| PathPattern::parse(&it)).collect_vec();
    let set = PathSet::new(paths.iter().zip(0..));
    for path in &paths {
        let expected: BTreeSet<usize> = paths.iter().positions(|it| it.overlaps(path)).collect();
        assert_eq!(set.overlapping(path).collect::<BTreeSet<_>>(), expected, "{}", path.text());
    }
}

#[test]
fn a_text_names_a_path_by_its_end_or_by_overlap() {
    let names = |text: &str, voice: Voice, path: &str| {
        let path = PathPattern::parse(path);
        let paths = NamedPaths::new(std::iter::once(&path));
        mentions(text, voice).any(|it| paths.named_by(&it).next().is_some())
    };
    for text in [
        "Read b.json.",
        "$DIR/b.json",
        "**a/b.json**",
        "**See a/b.json**",
        "_b.json_",
        "/home/x/work/a/b.json",
        "all of work/*/",
        "请读取work/a/b.json并检查",
    ] {
        assert!(names(text, Voice::Prose, "work/a/b.json"), "{text}");
    }
    for text in ["work/c/b.json", "ab.json", "*.json", "**/*.json", "the work", "./", "资料/b.json"]
    {
        assert!(!names(text, Voice::Prose, "work/a/b.json"), "{text}");
    }
    assert!(names("ls work", Voice::Command, "work/a/b.json"));
    assert!(!names("ls . ./", Voice::Command, "work/a/b.json"));
    assert!(names("see `work/my notes.md`", Voice::Prose, "work/my notes.md"));
}

#[test]
fn a_set_that_no_index_can_narrow_gives_up_on_the_side_of_overlap() {
    let long = "a".repeat(400);
    let files = (0..50).map(|it| PathPattern::parse(&format!("{long}{it}.md"))).collect_vec();
    let set = PathSet::new(files.iter().zip(0..));
    let glob = PathPattern::parse(&format!("*{}b*", &long[..200]));
    assert_eq!((set.overlapping(&glob).count(), set.is_exact()), (0, true));
    assert!((0..10).any(|_| set.overlapping(&glob).count() == files.len()) && !set.is_exact());
}
