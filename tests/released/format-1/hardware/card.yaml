name: Example Card 24GB
short_name: Card
vendor: nvidia
kind: discrete
memory_gb: 24
usable_memory_gb: 23
bandwidth_gb_s: 960
architecture: Example
compute_capability: "8.6"
gfx_target: gfx0000
tdp_w: 300
aliases: [the card]
notes: A note.
sources: ["https://example.org/card"]
