title: In a container
model: sparse
author: Author A
date: 2026-01-02
summary: A summary.
repository: https://github.com/org/code
hardware: {id: card, count: 2, nodes: 1, ram_gb: 64}
engine: {name: vllm, version: "0.10", commit: "0123456", repo: "https://example.org/fork", backend: cuda}
quantization: FP8
weights:
  - {role: main, repo: org/sparse-fp8, revision: 0123456789abcdef0123456789abcdef01234567, size_gb: 30.5, license: mit}
  - {role: base, repo: org/sparse}
launch:
  container:
    image: vllm/vllm-openai@sha256:abababababababababababababababababababababababababababababababab
    entrypoint: vllm
    ports: ["8000:8000"]
    mounts: [{source: ~/.cache/huggingface, target: /root/.cache/huggingface, read_only: true}]
    options: [--gpus, all]
  env: {HF_TOKEN: "${HF_TOKEN}", NOTE: a é}
  command: [serve]
  args: [org/sparse-fp8, -tp, "2", --max-model-len, "32768", --speculative-config, '{"method": "mtp"}']
serving: {max_concurrency: 8, kv_dtype: fp8, kv_cache_tokens: 100000, graph_mode: full, thinking: true}
capabilities: {chat: true, reasoning: true, tools: true, vision: false}
caveats: [experimental, own-tag]
unknown: {engine.image: not-applicable}
notes: A **note**.
sources: [{url: "https://example.org/recipe", title: A title, kind: post, captured_at: 2026-01-03}]
former_ids: [first-name]
