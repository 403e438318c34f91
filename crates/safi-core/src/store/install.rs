//! Adding a type of asset to an engine.

use std::any::{TypeId, type_name};
use std::sync::Arc;

use safi_ecs::{BoxError, World};
use safi_store::{Asset, AssetLoader, AssetPath, AssetStore, driver};

use super::arrival::{self, AssetType, AssetTypes, Loading};
use super::loaded::Access;
use crate::{ESSENTIAL, Engine, Error, IntoSystems, LoopContext, LoopHook, Phase, Plugin, Result};

/// An unused asset is let go at the second sweep, so that one that comes and goes stays loaded.
const FRAMES_BETWEEN_SWEEPS: u32 = 120;

impl Engine {
    /// Adds a type of asset, or another format for one. Systems read the assets through
    /// [`Loaded`](super::Loaded), and tools through the [`AssetStore`].
    pub fn add_asset_loader<L: AssetLoader>(&mut self, loader: L) -> Result<()> {
        self.add_plugin(StorePlugin)?;
        let added = self
            .world_mut()
            .init_singleton::<AssetStore>()
            .add_loader(loader);
        added.map_err(|cause| Error::Plugin {
            plugin: type_name::<L>(),
            cause: cause.to_string(),
        })?;
        self.add_asset_type(Access::of::<L::Asset>(), L::NAME);
        Ok(())
    }

    fn add_asset_type(&mut self, access: Access, name: &'static str) {
        let world = self.world_mut();
        (access.get_mut)(world);
        let types = &mut world.init_singleton::<AssetTypes>().types;
        if types.iter().all(|one| one.id() != access.key.id) {
            types.push(AssetType { access, name });
        }
    }

    /// Calls `listener` when an edit brings the simulation an asset of this type: one that was on
    /// its way has arrived or failed, or one has been reloaded. It is part of the frame, so it may
    /// change the world. An asset that a frame has waited for brings no call.
    pub fn on_asset_loaded<T: Asset>(
        &mut self,
        listener: impl Fn(&mut World, &AssetPath) + Send + Sync + 'static,
    ) {
        let all = self.world_mut().init_singleton::<AssetTypes>();
        all.listeners.push((TypeId::of::<T>(), Arc::new(listener)));
    }

    /// Calls `sweeper` every 120 frames, just before the store frees what is unused. That is the
    /// time to [`keep`](AssetStore::keep) the assets that components name, or to
    /// [unload](super::Loaded::unload_unused) those that none does.
    pub fn on_asset_sweep(&mut self, sweeper: impl Fn(&mut World) + Send + Sync + 'static) {
        let all = self.world_mut().init_singleton::<AssetTypes>();
        all.sweepers.push(Arc::new(sweeper));
    }
}

struct StorePlugin;

impl Plugin for StorePlugin {
    fn build(self, engine: &mut Engine) -> Result<(), BoxError> {
        engine.world_mut().init_singleton::<AssetStore>();
        engine.world_mut().init_singleton::<Loading>();
        engine.on_edit(arrival::EDIT_KIND, arrival::apply_edit);
        engine.add_loop_hook(AnnounceLoads);

        let find_root = |world: &mut World| drop(AssetStore::of(world));
        engine.add_system(
            Phase::Startup,
            find_root.named("find_asset_root").in_set(ESSENTIAL).first(),
        )?;
        // These serve every kind of asset, under the names that were released.
        for (phase, name, in_run) in [
            (Phase::RunStart, "keep_replaced_models", true),
            (Phase::RunStop, "free_replaced_models", false),
        ] {
            let note = move |store: &AssetStore| driver::set_in_run(store, in_run);
            engine.add_system(phase, note.named(name).in_set(ESSENTIAL))?;
        }
        engine.add_system(
            Phase::PostFrame,
            end_frame.named("free_unused_assets").in_set(ESSENTIAL),
        )?;
        Ok(())
    }
}

struct AnnounceLoads;

impl LoopHook for AnnounceLoads {
    fn fill_frame(&mut self, context: &mut LoopContext) -> Result<(), BoxError> {
        let poll = match context.host.has_window {
            true => arrival::poll_loads,
            false => arrival::poll_reloads,
        };
        poll(context.engine.world(), &mut context.frame.edits);
        Ok(())
    }
}

/// Ends the loads that this frame waits for, and now and then lets go of what is no longer used.
fn end_frame(world: &mut World) {
    // By index, since a steady frame must not allocate.
    let mut nth = 0;
    while let Some(&known) = world.init_singleton::<AssetTypes>().types.get(nth) {
        known.wait_for_preloads(world);
        nth += 1;
    }
    let loading = world.init_singleton::<Loading>();
    loading.past_first_frame = true;
    loading.frames_since_sweep = (loading.frames_since_sweep + 1) % FRAMES_BETWEEN_SWEEPS;
    if loading.frames_since_sweep == 0 {
        sweep(world);
    }
}

fn sweep(world: &mut World) {
    for nth in 0..world.init_singleton::<AssetTypes>().sweepers.len() {
        let sweeper = world.init_singleton::<AssetTypes>().sweepers[nth].clone();
        sweeper(world);
    }
    let store = AssetStore::of(world);
    let all = world.singleton::<AssetTypes>();
    for known in all.iter().flat_map(|all| &all.types) {
        known.keep_in_store(world, &store);
    }
    driver::sweep(&store);
}
