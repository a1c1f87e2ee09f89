use crate::sandbox::Sandbox;

#[test]
fn an_empty_folder_says_that_nothing_was_recognised() {
    let sandbox = Sandbox::new("-- notes.md --\n# Notes\n");
    let run = sandbox.run(&[]);
    assert_eq!((run.status, run.stdout.as_str()), (0, ""));
    assert!(run.stderr.contains("No spec files were recognised"), "{}", run.stderr);
    assert_eq!(sandbox.findings(&[]), [""; 0]);
    assert_eq!(sandbox.read("notes.md"), "# Notes\n");
}
