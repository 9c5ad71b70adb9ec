model: sparse
hardware: {id: card}
engine: {name: another, image: "org/image:1"}
serving: {context: 4096, tensor_parallel: 1, speculative: none}
withdrawn: A reason.
