// A game in C++, with flecs's C++ API.
#include <safi/safi.h>

#include <string>

struct Label {
    std::string text;
};

int main() {
    SafiAppDesc desc = {};
    desc.headless = true;
    SafiApp app;
    if (!safi_app_init(&app, &desc)) {
        return 1;
    }
    bool right;
    {
        flecs::world world(app.world);
        flecs::entity entity = world.entity().set<Label>({"a text too long to be stored in place"});
        world.system<Label>().kind(SafiFixedUpdate).each([](Label &label) { label.text += "!"; });
        safi_editor_set_mode(world, SAFI_EDITOR_MODE_PLAY);
        safi_app_tick_dt(&app, 2.0 / 60);
        right = entity.get<Label>().text == "a text too long to be stored in place!!";
        entity.destruct();
        safi_editor_stop(world);
        safi_app_tick_dt(&app, 0);
        right = right && entity.get<Label>().text == "a text too long to be stored in place";
    }
    safi_app_shutdown(&app);
    return right ? 0 : 1;
}
