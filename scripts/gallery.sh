#!/usr/bin/env bash
# Draws the pictures of docs/models.md: scripts/gallery.sh PROGRAM [NAME]...
set -euo pipefail
program=$(realpath "$1")
shift
wanted=" $* "
cd "$(dirname "$0")/.."
mkdir -p docs/images/models

# draw MODEL TICKS [ID=VALUE | --OPTION=VALUE]...
draw() {
    local model=$1 ticks=$2 word options=()
    shift 2
    [[ $wanted == "  " || $wanted == *" $model "* ]] || return 0
    for word; do
        [[ $word == --* ]] || options+=(--set)
        options+=("$word")
    done
    local picture=docs/images/models/$model.png
    [[ -d examples/$model ]] && model=examples/$model/$model.c
    "$program" run "$model" --steps "$ticks" "${options[@]}" --picture "$picture" \
        --picture-size 320 >/dev/null
    echo "$picture"
}

draw virus_network 60 num_agents=250 network=Geometric virus_spread_chance=0.1 \
    gain_resistance_chance=0.3
draw contact_seir 30 num_agents=250 index_cases=3
draw network_contagion 16 num_agents=200 avg_degree=4
draw team_assembly 200
draw sir 25 grid_width=150 grid_height=150 initial_infected_pct=0.0005 recovery_rate=0.15
draw game_of_life 100 grid_width=75 grid_height=75
draw schelling 40 grid_width=25 grid_height=25
draw grid_epidemic 30 num_agents=400 grid_width=20 grid_height=20 initially_infected=5 beta=0.3
draw predator_prey 60 grid_width=40 grid_height=40 initial_sheep=100 initial_wolves=8
draw sugarscape 30
draw ants 1500 num_agents=1000 world_width=150 world_height=150
draw boids 150 num_agents=1500
draw flocking 100
draw boltzmann_wealth 100
draw insect_individuals 40 initial_adults=30 capacity=600
draw insect_cohorts 100
draw school_flu 20
draw forest_fire 300 --raster=height=examples/forest_fire/island.asc
draw bounded_confidence 100 confidence=0.1 pace=0.1
draw adaptive_voter 100 num_agents=200 rewiring=0.8
draw civil_violence 294
draw spatial_dilemma 100
