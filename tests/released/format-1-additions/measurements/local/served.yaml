author: Author C
served_model: other-70b
points: [{concurrency: 1, decode_tps: 9}]
