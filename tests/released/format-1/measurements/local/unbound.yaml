author: Author B
points: [{concurrency: 1, decode_tps: 99999}]
