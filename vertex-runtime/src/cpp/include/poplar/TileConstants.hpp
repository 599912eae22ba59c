// The tile's constants.
#pragma once

#define CTXT_WORKERS 6
#define NUM_STRIDE_BITS (__IPU_ARCH_VERSION__ == 21 ? 13 : 10)
#if __IPU_ARCH_VERSION__ == 1
#define TMEM_REGION0_BASE_ADDR 0x40000
#define TMEM_REGION1_BASE_ADDR 0x60000
#define CSR_W_REPEAT_COUNT__VALUE__MASK 0xFFF
#else
#define TMEM_REGION0_BASE_ADDR 0x4C000
#define TMEM_REGION1_BASE_ADDR 0x80000
#define CSR_W_REPEAT_COUNT__VALUE__MASK 0xFFFF
#endif

#define CSR_UPPER_MASK 0xFF
#define CSR_W_WSR__INDEX 1
#define CSR_W_WSR__CTXTID_M1__MASK 0x7
#define CSR_W_FP_CTL__INDEX 0x102
#define CSR_W_FP_CTL__ESR__SHIFT 19
#define CSR_W_FP_CTL__ESR__MASK 0x1

// These registers are not modelled. Their numbers only tell them apart.
#define CSR_W_FP_CLR__INDEX 0x101
#define CSR_W_FP_CLR__ZAACC__SHIFT 3
#define CSR_W_FP_CLR__ZAACC__MASK 0x1
#define CSR_W_FP_NFMT__INDEX 0x109
#define CSR_W_FP_SCL__INDEX 0x10A
#define CSR_S_FP_ICTL__INDEX 32
#define CSR_S_FP_ICTL__ESR__SHIFT 19
#define CSR_S_FP_ICTL__ESR__MASK 0x1
#define CSR_S_FP_INFMT__INDEX 33
#define CSR_S_FP_ISCL__INDEX 34
#define CSR_S_CCCSLOAD__INDEX 80
