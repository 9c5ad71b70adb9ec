name: Sparse 30B
family: Sparse
repo: org/sparse
params_b: 30
active_params_b: 3
max_context: 131072
license: mit
attention: {kind: sliding-window, layers: 30, full_layers: 5, window_layers: 25, window: 1024, kv_heads: 8,
  head_dim: 256, full_kv_heads: 2, full_head_dim: 512, latent_dim: 576}
scores:
  - {index: Example Index, value: 20.5, mode: thinking, effort: high, estimated: true, date: 2026-01-02, source: "https://example.org/score"}
notes: A note.
sources: ["https://example.org/model"]
