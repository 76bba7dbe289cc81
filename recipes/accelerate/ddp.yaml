# Every card holds the whole model.
distributed_type: MULTI_GPU
compute_environment: LOCAL_MACHINE
num_machines: 1
num_processes: 8
rdzv_backend: static
same_network: true
