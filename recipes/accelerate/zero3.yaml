# DeepSpeed ZeRO-3, as in the Swap-DPO paper. It needs: pip install deepspeed
distributed_type: DEEPSPEED
mixed_precision: bf16
deepspeed_config:
  zero_stage: 3
  zero3_init_flag: true
  zero3_save_16bit_model: true
  deepspeed_multinode_launcher: standard
  offload_optimizer_device: none
  offload_param_device: none
compute_environment: LOCAL_MACHINE
num_machines: 1
num_processes: 8
rdzv_backend: static
same_network: true
