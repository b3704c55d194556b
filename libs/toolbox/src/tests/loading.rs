use crate::tools::Toolbox;
use plumbline_context::{Context, Files, Problem};
use plumbline_proto::PlanStatus;
use serde_json::Value;

use crate::skills::{BUILT_IN, BUILTIN, SkillSet, built_in_files, problems};
use crate::{MODEL_TOOLS, plan};

const SKILL: &str = "---\nname: refunds\ndescription: >\n  How refunds\n  are booked.\n\
                     license: MIT\n---\n\n# Refunds\n\n---\nNet of fees.\n";
const WORKFLOW: &str = "description: Close the month.\nskills: [refunds, troubleshooting]\n\
                        steps:\n  - title: Count\n    guidance: By day.\n    tools: [query]\n  \
                        - title: Report\n";

fn files(entries: &[(&str, &str)]) -> Files {
    entries.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect()
}

fn load(entries: &[(&str, &str)]) -> SkillSet {
    let (skill_set, problems) = BUILT_IN.with(&files(entries));
    assert_eq!(problems, []);
    skill_set
}

fn only_problem(path: &str, text: &str) -> Problem {
    let found = problems(&files(&[(path, text)]));
    let [problem] = &found[..] else { panic!("{found:?} for {text}") };
    assert_eq!(problem.file, path);
    problem.clone()
}

#[test]
fn the_built_ins_all_load_and_fit_a_prompt() {
    assert_eq!(SkillSet::default().with(&built_in_files()).1, []);
    assert_eq!((BUILT_IN.skills().len(), BUILT_IN.workflows().len()), (13, 7));
    for skill in BUILT_IN.skills() {
        assert_eq!(skill.source, BUILTIN);
        assert!(skill.body.len() < 8_000, "{} is too long", skill.name);
    }
}

#[test]
fn the_built_ins_name_only_tools_that_exist() {
    let mut repo = crate::tools::builtin_files();
    repo.insert("context.yaml".into(), "format: 1".into());
    let context = Context::load(repo).unwrap();
    let (skill_set, toolbox) = (SkillSet::new(&context), Toolbox::new(&context));
    let steps = skill_set.workflows().iter().flat_map(|workflow| &workflow.steps);
    let in_steps = steps.flat_map(|step| &step.tools).map(String::as_str);
    let quoted = skill_set.skills().iter().flat_map(|skill| skill.body.split('`'));
    for name in in_steps.chain(quoted.filter(|word| word.starts_with("get_"))) {
        assert!(toolbox.get(name).is_some(), "{name}");
    }
}

#[test]
fn a_skill_loads_from_either_folder_however_it_was_saved() {
    let windows = format!("\u{feff}{}", SKILL.replace('\n', "\r\n"));
    for path in ["skills/refunds/SKILL.md", ".agents/skills/refunds/SKILL.md"] {
        for text in [SKILL, &windows] {
            let skill_set = load(&[(path, text), ("skills/refunds/notes/SKILL.md", "other")]);
            let skill = skill_set.skill("refunds").unwrap();
            assert_eq!(skill.description, "How refunds are booked.");
            assert_eq!(skill.body, "# Refunds\n\n---\nNet of fees.");
            assert_eq!(skill.source, path);
        }
    }
}

#[test]
fn a_context_replaces_a_built_in_and_skills_wins_over_agents() {
    let own = |body| format!("---\ndescription: Ours.\n---\n{body}");
    let skill_set = load(&[
        ("skills/troubleshooting/SKILL.md", &own("first")),
        (".agents/skills/troubleshooting/SKILL.md", &own("second")),
        ("workflows/health-check.yaml", "description: Ours.\nsteps: [{title: Look}]"),
    ]);
    assert_eq!((skill_set.skills().len(), skill_set.workflows().len()), (13, 7));
    assert_eq!(skill_set.skill("troubleshooting").unwrap().body, "first");
    assert_eq!(skill_set.workflow("health-check").unwrap().source, "workflows/health-check.yaml");
}

#[test]
fn a_broken_replacement_leaves_the_built_in() {
    let (skill_set, _) = BUILT_IN.with(&files(&[("skills/troubleshooting/SKILL.md", "text")]));
    assert_eq!(skill_set.skill("troubleshooting").unwrap().source, BUILTIN);
}

#[test]
fn names_are_found_as_models_spell_them() {
    assert_eq!(BUILT_IN.workflow(" Health_Check").unwrap().name, "health-check");
    assert!(BUILT_IN.skill("health").is_none());
}

#[test]
fn a_workflow_gives_instructions_and_a_plan() {
    let skill_set = load(&[("skills/refunds/SKILL.md", SKILL), ("workflows/close.yaml", WORKFLOW)]);
    let workflow = skill_set.workflow("close").unwrap();
    let expected = "Workflow close: Close the month.\n\
                    First call load_skill for: refunds, troubleshooting.\n\
                    1. Count\n   By day.\n   Tools: query\n2. Report\n\n";
    assert!(workflow.instructions().starts_with(expected), "{}", workflow.instructions());
    assert_eq!(workflow.plan()[0].status(), PlanStatus::InProgress);
    assert_eq!(plan::show(&workflow.plan()), "[>] Count\n[ ] Report");
}

#[test]
fn a_skills_mistake_has_its_line_and_fix() {
    let long = format!("{SKILL}{}", "x".repeat(70_000));
    for (text, line, says) in [
        ("# Refunds", 1, "no front matter"),
        ("---\nname: refunds\ndescription: Unclosed.", 1, "no front matter"),
        ("---\nname: refunds\ndescription: Use when: asked\n---\nText", 3, "description: \""),
        ("---\nname: refunds\n---\nText", 2, "missing field `description`"),
        ("---\ndescription: Yes.\nname: fees\n---\nText", 3, "Write `name: refunds`"),
        ("---\nname: refunds\ndescription: ' '\n---\nText", 3, "when to use"),
        ("---\ndescription: Yes.\n---\n\n", 3, "guide is empty"),
        (&long, 1, "too long"),
    ] {
        let problem = only_problem("skills/refunds/SKILL.md", text);
        assert!(problem.line == line && problem.to_string().contains(says), "{problem}");
    }
    assert!(only_problem("skills/My Skill/SKILL.md", SKILL).fix.contains("lower-case"));
}

#[test]
fn a_workflows_mistake_has_its_line_and_fix() {
    let many = format!("description: D\nsteps:\n{}", "  - title: T\n".repeat(13));
    let deep = format!("description: D\nsteps: {}", "[".repeat(10_000));
    for (text, line, says) in [
        ("", 1, "A workflow has"),
        ("description: D\nsteps:\n  - title: T\n    tool: [query]", 4, "`tool`"),
        ("description: D\nskills: [troubleshoot]\nsteps: [{title: T}]", 2, "`troubleshooting`?"),
        ("description: D\nsteps: []", 2, "from 1 to 12"),
        ("description: D\nsteps: [{title: T}, {title: ' '}]", 2, "Step 2"),
        (&many, 2, "13 steps"),
        (&deep, 2, "A workflow has"),
    ] {
        let problem = only_problem("workflows/close.yaml", text);
        assert!(problem.line == line && problem.to_string().contains(says), "{problem}");
    }
    assert!(only_problem("workflows/close.yml", WORKFLOW).fix.contains(".yaml"));
}

#[test]
fn the_tools_are_small_and_declare_what_they_require() {
    let tools: Vec<Value> = serde_saphyr::from_str(MODEL_TOOLS).unwrap();
    assert_eq!(tools.len(), 5);
    assert!(serde_json::to_string(&tools).unwrap().len() < 1_500);
    for parameters in tools.iter().map(|tool| &tool["parameters"]) {
        for name in parameters["required"].as_array().into_iter().flatten() {
            assert!(parameters["properties"][name.as_str().unwrap()].is_object(), "{name}");
        }
    }
}
