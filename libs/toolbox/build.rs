fn main() {
    // `include_dir!` doesn't tell cargo which files it read.
    for folder in ["builtin", "skills", "workflows"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
