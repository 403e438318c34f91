//! What the release had in `safi::render`.

use super::*;

#[rustfmt::skip]
fn released() {
    { use render::{Error, Problem, Gpu, Renderer, Stats, Target, wgpu}; }

    let _ = |value: &render::Error| match value {
        render::Error::NoGpu { 0: f0 } => { let _: &String = f0; }
        render::Error::DeviceLost { 0: f0 } => { let _: &String = f0; }
        render::Error::Limit { what, asked, limit } => { let _: &&'static str = what; let _: &u64 = asked; let _: &u64 = limit; }
        render::Error::Refused { 0: f0 } => { let _: &String = f0; }
        render::Error::OutOfMemory | render::Error::NoPicture => {}
        _ => {}
    };
    implements!(render::Error: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + std::error::Error + std::fmt::Display);

    let _ = |value: &render::Problem| match value {
        render::Problem::Shader { name, line, column, message } => { let _: &String = name; let _: &u32 = line; let _: &u32 = column; let _: &String = message; }
        render::Problem::Mesh { 0: f0 } => { let _: &String = f0; }
        render::Problem::Image { 0: f0 } => { let _: &String = f0; }
        _ => {}
    };
    implements!(render::Problem: Send + Sync + Clone + std::fmt::Debug + PartialEq + Eq + std::error::Error + std::fmt::Display);

    let _ = |render::Gpu { instance, adapter, device, queue, .. }: &render::Gpu| {
        let _: &render::wgpu::Instance = instance; let _: &render::wgpu::Adapter = adapter;
        let _: &render::wgpu::Device = device; let _: &render::wgpu::Queue = queue;
    };
    { fn call() -> render::wgpu::Instance { render::Gpu::new_instance() } }
    { fn call() -> Result<render::Gpu, render::Error> { render::Gpu::headless() } }
    { fn call(a: render::wgpu::Instance, b: Option<&render::wgpu::Surface<'_>>) -> Result<render::Gpu, render::Error> { render::Gpu::open(a, b) } }
    { fn call(a: &render::Gpu) -> String { render::Gpu::name(a) } }
    { fn call(a: &render::Gpu) -> bool { render::Gpu::is_software(a) } }
    { fn call(a: &render::Gpu) -> Result<(), render::Error> { render::Gpu::check(a) } }
    { fn call(a: &render::Gpu, b: &render::wgpu::Texture) -> Result<assets::Image, render::Error> { render::Gpu::read_texture(a, b) } }
    implements!(render::Gpu: Send + Sync + Clone + std::fmt::Debug);

    { fn call(a: &render::Gpu) -> render::Renderer { render::Renderer::new(a) } }
    { fn call<'x>(a: &'x render::Renderer) -> &'x render::Gpu { render::Renderer::gpu(a) } }
    { fn call(a: &mut render::Renderer, b: &assets::DrawList, c: render::Target<'_>) -> Result<(), render::Error> { render::Renderer::draw(a, b, c) } }
    { fn call(a: &mut render::Renderer, b: &assets::DrawList, c: u32, d: u32) -> Result<(), render::Error> { render::Renderer::draw_offscreen(a, b, c, d) } }
    { fn call(a: &render::Renderer) -> Result<assets::Image, render::Error> { render::Renderer::read_offscreen(a) } }
    { fn call(a: &mut render::Renderer, b: &assets::DrawList, c: u32, d: u32) -> Result<assets::Image, render::Error> { render::Renderer::screenshot(a, b, c, d) } }
    { fn call(a: &mut render::Renderer) -> Result<(), render::Error> { render::Renderer::finish(a) } }
    { fn call<'x>(a: &'x render::Renderer) -> Vec<&'x render::Problem> { render::Renderer::problems(a) } }
    { fn call(a: &render::Renderer) -> render::Stats { render::Renderer::stats(a) } }
    implements!(render::Renderer: Send + Sync + std::fmt::Debug);

    let _ = |render::Stats { draw_calls, uploaded_instances, shadow_maps_drawn, mesh_bytes, texture_bytes, .. }: &render::Stats| {
        let _: &usize = draw_calls; let _: &usize = uploaded_instances; let _: &usize = shadow_maps_drawn;
        let _: &u64 = mesh_bytes; let _: &u64 = texture_bytes;
    };
    implements!(render::Stats: Send + Sync + Clone + Copy + std::fmt::Debug + Default + PartialEq + Eq);

    { fn call<'a>(a: &'a render::wgpu::TextureView) -> render::Target<'a> { <render::Target<'a>>::new(a) } }
    implements!(render::Target<'static>: Send + Sync + Clone + Copy + std::fmt::Debug);
}
