fn main() {
    // Cargo must be told of the folder that `include_dir!` reads.
    println!("cargo::rerun-if-changed=src/diagnose/sql");
}
