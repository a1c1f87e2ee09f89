use super::*;

fn verdict(text: &str) -> Verdict {
    Script::parse(text).verdict
}

#[test]
fn these_always_pass() {
    for text in [
        "true",
        ": a",
        "exit 0",
        "echo \"$(a)\"",
        "printf '%s 100%%\\n' \"$x\"",
        "a | wc -l",
        "a | sort -u",
        "a || true",
        "a && echo y || echo n",
        "a; echo $?",
        "a || { echo no; }",
        "(a; true)",
        "bash -c 'a || exit 0'",
        "a\n# done\necho 'exit 1'\n",
        "X=1 echo set > log",
        "find out -name '*.png' -exec test -s {} \\;",
    ] {
        assert!(matches!(verdict(text), Verdict::AlwaysPasses { .. }), "{text}");
    }
}

#[test]
fn these_can_fail() {
    for text in [
        "",
        "printf '%d' \"$n\"",
        "printf \"$f\"",
        "wc -l file",
        "a | sort -uc",
        "! a | cat",
        "a && echo ok",
        "true || true && a",
        "a; b",
        "bash -ec 'a; true'",
        "bash -c \"$x; true\"",
        "x=1",
        "find out/a.png",
        "find out -maxdepth 0 -type d",
        "find . -name a | grep -q .",
        "find . -name a -exec test -s {} +",
        "true &",
        "if a; then true; fi",
        "cd x; make",
        "test -s a || true; b",
        "test -s a; test $? = 0",
        "test -s a; for x in b; do c; done",
    ] {
        assert_eq!(verdict(text), Verdict::CanFail, "{text}");
    }
}

#[test]
fn these_are_opaque() {
    for text in [
        "a || exit 1; echo ok",
        "set -e; a; echo ok",
        "echo \"${x:?}\"",
        "echo $((1 / n))",
        "echo \"$(exit 3)\"",
        "cat <<E\nx\nE\ntrue",
        ". ./env; true",
        "if a; then 'exit' 2; fi; true",
        "builtin exit 1; true",
    ] {
        assert_eq!(verdict(text), Verdict::Opaque, "{text}");
    }
}

#[test]
fn these_never_pass() {
    let sentence = |word: &str| Obstacle::Sentence(word.to_owned());
    for (text, obstacle) in [
        ("grep -q \"a b.md", Obstacle::Unclosed("double quote")),
        ("grep -q 'a {{name}}.md", Obstacle::Unclosed("single quote")),
        ("bash -c 'test -n \"a'", Obstacle::Unclosed("double quote")),
        ("if a; then b", Obstacle::Unfinished),
        ("grep 'a$' b &&", Obstacle::Unfinished),
        ("a; fi; b", Obstacle::Syntax),
        ("[-s a] && b", Obstacle::JoinedBracket("[-s".to_owned())),
        ("[ -s a] || { echo no; exit 1; }; b", Obstacle::MissingBracket),
        ("[ -s a && -s b ]", Obstacle::MissingBracket),
        ("grep -q TODO a && exit 1", Obstacle::EndsInFailure),
        ("Tests pass", sentence("Tests")),
        ("all links work", sentence("all")),
        ("out/a.md exists and is long", sentence("out/a.md")),
        ("Die Tabelle ist fertig.", sentence("Die")),
        ("таблица уже готова", sentence("таблица")),
    ] {
        assert_eq!(verdict(text), Verdict::NeverPasses(obstacle), "{text}");
    }
}

#[test]
fn these_may_pass() {
    for text in [
        "pack <crate> --size <size>",
        "[-s a] || b",
        "[-s a]; b",
        "! [-s a]",
        "a && exit 0; exit 1",
        "a && exit; false",
        "a && exit 1 || b",
        "if a; then exit 1; fi",
        "Check() { a; }; Check the file",
        "R CMD check pkg",
        "Rscript lint all",
        "make all and more",
        "redis-cli exists key",
        "./проверка a b",
        "a \\",
        "cat <<E\nleft open",
        "x=$(case a in a) b;; esac)",
        "x=$(a # it's\n)",
        "select x in a; do b; done",
        "for x in a; { b; }",
    ] {
        assert!(!matches!(verdict(text), Verdict::NeverPasses(_)), "{text}");
    }
}

#[test]
fn dropping_the_tail_leaves_what_can_fail() {
    for (text, rest) in [
        ("é 2>&1 || true", Some("é 2>&1")),
        ("a && echo y || echo n >&2\n", Some("a && echo y\n")),
        ("a; b || { echo no; }", Some("a; b")),
        ("(a) ; echo ok;", Some("(a)")),
        ("a # why\necho ok\n", Some("a # why\n")),
        ("a \\\n  || true", Some("a")),
        ("a | wc -l || true", None),
        ("a & true", None),
        ("echo ok", None),
    ] {
        let Verdict::AlwaysPasses { tail } = verdict(text) else { panic!("{text}") };
        assert_eq!(
            tail.map(|tail| [&text[..tail.start], &text[tail.end..]].concat()).as_deref(),
            rest,
            "{text}"
        );
    }
}

#[test]
fn a_test_before_the_last_item_is_masked() {
    for (text, test, separator) in [
        ("test -s é 2>x; ! test -d b", "test -s é 2>x", Some("; ")),
        ("a | grep -qx b\n\nc", "grep -qx b", Some("\n\n")),
        ("[[ -f a ]]; b", "[[ -f a ]]", Some("; ")),
        ("jq -e . a; b || c", "jq -e . a", None),
        ("[ -f a ] # why\nb", "[ -f a ]", None),
    ] {
        let Verdict::MasksFailure(masked) = verdict(text) else { panic!("{text}") };
        assert_eq!(
            (&text[masked[0].test.clone()], masked[0].separator.clone().map(|it| &text[it])),
            (test, separator)
        );
    }
}

#[test]
fn commands_are_found_at_every_depth() {
    let text = "D='é d'; for f in a; do node \\\n  \"$D/x.js\" >o; done; echo \"$(sh 'y.sh')\"";
    let commands = Script::parse(text).commands;
    assert_eq!(
        commands.iter().map(Command::name).collect::<Vec<_>>(),
        ["", "", "node", "echo", "sh"]
    );
    assert_eq!(commands[0].assignments[0].1.text, "é d");
    let argument = |it: &Command| {
        (it.words[1].text.clone(), &text[it.words[1].range.clone()], it.words[1].is_literal)
    };
    assert_eq!(argument(&commands[2]), ("$D/x.js".into(), "\"$D/x.js\"", false));
    assert_eq!(argument(&commands[4]), ("y.sh".into(), "'y.sh'", true));
}

#[test]
fn text_built_to_exhaust_the_parser_is_never_said_to_pass() {
    let openers = [
        "(",
        "( ",
        "{ ",
        "$(",
        "\"$(",
        "${x:-",
        "$((",
        "$[",
        "if ",
        "case a in a) ",
        "! ",
        "( ')' ",
        "@(",
        "[[ ! ",
        "a=(",
        "`",
        "a[",
        "<(",
        "f() { ",
    ];
    for opener in openers {
        for times in [13, 40, 127, 10_000] {
            let text = format!("{} a", opener.repeat(times));
            assert!(!matches!(verdict(&text), Verdict::AlwaysPasses { .. }), "{opener} x {times}");
            let closed = text
                + &[")", "}", "]"]
                    .map(|it| it.repeat(opener.matches(['(', '{', '[']).count() * times))
                    [usize::from(opener.contains('{')) + 2 * usize::from(opener.contains('['))];
            assert!(!matches!(verdict(&closed), Verdict::AlwaysPasses { .. }), "{closed}");
        }
    }
    assert_eq!(verdict("a 99999999999>x; true"), Verdict::Opaque);
}

#[test]
fn a_here_document_without_a_delimiter_comes_to_an_end() {
    for text in ["cat <<-'' ", "cat <<\"\" \\", "cat <<'' <<a ", "cat <<a$(  b ", "a $(cat <<  b "]
    {
        assert_eq!(verdict(text), Verdict::Opaque, "{text}");
    }
}
