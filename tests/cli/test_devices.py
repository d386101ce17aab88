"""--device, as a user meets it. The tests' set-up installs PoCL."""

import os


def test_a_device_gives_the_cpus_series_and_picture(populace, tmp_path):
    arguments = ("run", "virus_network", "--set", "num_agents=333", "--steps", 30, "--stats", "-")
    events = ("--set", "virus_spread_chance=0.4@10", "--act", "rewire@12")
    on_cpu = populace(*arguments, *events, "--picture", "cpu.png")
    on_device = populace(*arguments, *events, "--picture", "device.png", "--device", "opencl")
    assert on_device.stdout == on_cpu.stdout
    assert (tmp_path / "device.png").read_bytes() == (tmp_path / "cpu.png").read_bytes()


def test_info_lists_devices_that_can_be_chosen(populace):
    devices = populace.json("info")["devices"]
    for number, device in enumerate(devices, 1):
        found = populace.json(
            "bench", "virus_network", "--steps", 4, "--reps", 1,
            "--device", "opencl", "--device-number", number,
        )["device"]  # fmt: skip
        assert found["name"] == device["name"]
        assert {"name": "progress", "launches": 4}.items() <= next(
            phase for phase in found["phases"] if phase["name"] == "progress"
        ).items()
    assert devices
    assert "no device" in populace.refusal(
        "run", "virus_network", "--device", "opencl", "--device-number", len(devices) + 1
    )


def test_nothing_falls_back_to_the_cpu(populace, tmp_path):
    (tmp_path / "vendors").mkdir()
    no_drivers = {**os.environ, "OCL_ICD_VENDORS": str(tmp_path / "vendors")}
    for device in ("gpu", "opencl"):
        result = populace("run", "virus_network", "--device", device, status=1, env=no_drivers)
        assert "install your GPU's OpenCL driver" in result.stderr
    assert "none" in populace("info", env=no_drivers).stdout
    populace("run", "virus_network", "--device", "cpu", env=no_drivers)


def test_too_little_device_memory_is_refused(populace):
    small = {**os.environ, "POCL_MEMORY_LIMIT": "1"}
    number = next(n for n, d in enumerate(populace.json("info")["devices"], 1) if not d["gpu"])
    result = populace(
        "run", "virus_network", "--set", "num_agents=2e7", "--set", "average_node_degree=1",
        "--device", "opencl", "--device-number", number, status=2, env=small,
    )  # fmt: skip
    assert "choose a smaller size, or --device cpu" in result.stderr


def test_built_programs_are_kept_and_a_damaged_one_is_rebuilt(populace, tmp_path):
    fresh = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    arguments = ("run", "team_assembly", "--device", "opencl", "--agents", "-")
    first = populace(*arguments, env=fresh).stdout
    (kept,) = (tmp_path / "cache" / "populace").glob("*.device")
    inode = kept.stat().st_ino
    assert populace(*arguments, env=fresh).stdout == first
    assert kept.stat().st_ino == inode
    kept.write_bytes(kept.read_bytes()[:100])
    assert populace(*arguments, env=fresh).stdout == first
    assert kept.stat().st_size > 100


def test_places_die_on_a_device_as_on_the_cpu(populace):
    towns = os.path.join(os.path.dirname(__file__), "models", "towns.c")
    for fate in range(1, 5):
        arguments = ("run", towns, "--steps", 3, "--set", f"fate={fate}", "--agents", "-")
        assert populace(*arguments, "--device", "opencl").stdout == populace(*arguments).stdout


def test_parts_may_have_the_names_of_opencl_functions(populace, tmp_path):
    (tmp_path / "names.c").write_text("""#include <populace/model.h>
POP_MODEL(names, "Names", "Built-in names.", GRID(8, 8));
POP_GRID(cross, POP_TORUS, PLAIN(u32, count));
POP_KERNEL(mix, cross) { me.count += slot; }
#ifdef POP_HOST
POP_STEP { pop_run(sim, mix); }
#endif
""")
    run = ("run", "names.c", "--steps", 2)
    on_device = populace.json(*run, "--device", "opencl")
    assert on_device["state_hash"] == populace.json(*run)["state_hash"]
