author: Author B
fingerprint: v1-00000000000000000000
points: [{decode_tps: 50}]
