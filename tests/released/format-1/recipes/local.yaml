model: sparse
hardware: {id: card}
engine: {name: llama.cpp, version: b9222}
quantization: Q4_K_M
weights:
  - {repo: org/sparse-gguf, file: sparse.gguf, path: ~/models/sparse.gguf, size_gb: 12, offloaded_gb: 2, params_b: 20, experts: 8 of 16}
  - {role: draft, repo: org/draft}
launch:
  command: [llama-server]
  args: [-m, ~/models/sparse.gguf, -c, "32768", -np, "4"]
  partial: true
  requires: [{what: A patch, source: "https://example.org/patch"}]
