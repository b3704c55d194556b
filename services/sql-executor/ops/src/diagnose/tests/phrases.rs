use plumbline_context::Context;
use plumbline_toolbox::tools::{OPS, Toolbox, builtin_files};

/// Model-written questions, each with its tool and a piece of its arguments.
const CASES: &str = include_str!("phrases.txt");

#[test]
fn a_plain_question_finds_its_tool_with_no_model() {
    let mut files = builtin_files();
    files.insert("context.yaml".into(), "format: 1".into());
    let toolbox = Toolbox::new(&Context::load(files).unwrap());
    let is_misread = |case: &&str| {
        let (question, expected) = case.split_once(" => ").unwrap();
        let (tool, arguments) = expected.split_once(' ').unwrap_or((expected, ""));
        match toolbox.read(OPS, question) {
            Some(call) => call.name != tool || !call.arguments.contains(arguments),
            None => tool != "none",
        }
    };
    assert_eq!(CASES.lines().filter(is_misread).collect::<Vec<_>>(), [""; 0]);
}
