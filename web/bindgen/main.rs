//! Writes a game's module and the JavaScript that calls it: `safi-bindgen MODULE FOLDER [debug]`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<_> = std::env::args_os().collect();
    let keeps_names = arguments.len() > 3;
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(&arguments[1])
        .web(true)?
        .out_name("game")
        .typescript(false)
        .remove_name_section(!keeps_names)
        .remove_producers_section(true)
        .generate(&arguments[2])?;
    Ok(())
}
