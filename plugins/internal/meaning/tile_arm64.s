#include "go_asm.h"
#include "textflag.h"

// Each row of the tile is in four registers, and V24 to V27 hold a row of in. R4 is the length of a matrix's row.
#define LOAD(a, b, c, d) VLD1.P (R5)(R4), [a.S4, b.S4, c.S4, d.S4]
#define STORE(a, b, c, d) VST1.P [a.S4, b.S4, c.S4, d.S4], (R0)(R4)
#define ADD_ROW(weights, a, b, c, d) \
	VLD1R.P 4(weights), [V28.S4]; \
	VFMLA   V24.S4, V28.S4, a.S4; \
	VFMLA   V25.S4, V28.S4, b.S4; \
	VFMLA   V26.S4, V28.S4, c.S4; \
	VFMLA   V27.S4, V28.S4, d.S4

// func addTile(out, weights, in *float32, depth int)
TEXT ·addTile(SB), NOSPLIT, $0-32
	MOVD out+0(FP), R0
	MOVD weights+8(FP), R6
	MOVD in+16(FP), R2
	MOVD depth+24(FP), R3
	MOVD $(4*const_batchTokens), R4
	MOVD R0, R5
	ADD  R3<<2, R6, R7 // R6 to R11 are the rows of weights
	ADD  R3<<2, R7, R8
	ADD  R3<<2, R8, R9
	ADD  R3<<2, R9, R10
	ADD  R3<<2, R10, R11
	LOAD(V0, V1, V2, V3)
	LOAD(V4, V5, V6, V7)
	LOAD(V8, V9, V10, V11)
	LOAD(V12, V13, V14, V15)
	LOAD(V16, V17, V18, V19)
	LOAD(V20, V21, V22, V23)

next:
	VLD1.P (R2)(R4), [V24.S4, V25.S4, V26.S4, V27.S4]
	ADD_ROW(R6, V0, V1, V2, V3)
	ADD_ROW(R7, V4, V5, V6, V7)
	ADD_ROW(R8, V8, V9, V10, V11)
	ADD_ROW(R9, V12, V13, V14, V15)
	ADD_ROW(R10, V16, V17, V18, V19)
	ADD_ROW(R11, V20, V21, V22, V23)
	SUB  $1, R3
	CBNZ R3, next

	STORE(V0, V1, V2, V3)
	STORE(V4, V5, V6, V7)
	STORE(V8, V9, V10, V11)
	STORE(V12, V13, V14, V15)
	STORE(V16, V17, V18, V19)
	STORE(V20, V21, V22, V23)
	RET
