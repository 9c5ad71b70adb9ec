source: https://example.org/run
author: Author B
date: 2026-01-04
tool: A tool
command: [tool, --flag]
workload: prose
speculative: mtp
power_cap_w: 250
prefix_cache: false
repeats: 3
statistic: median
fingerprint: v1-6944f9957673838ad106
checks: {chat: true, reasoning: true, tools: true, recall: true}
notes: A note.
points:
  - {concurrency: 1, prompt_tokens: 100, depth: 50, output_tokens: 256, decode_tps: 120, decode_tps_total: 120,
    output_tps_total: 110, prefill_tps: 4000, prefill_tps_total: 4000, ttft_ms: 25, failed: 0, approximate: true,
    samples: {decode_tps: [119, 120, 122]}, stddev: {decode_tps: 1.5}}
