#include "go_asm.h"
#include "textflag.h"

#define ROW_BYTES (4*const_batchTokens)

// Each row of the tile is in two registers, and Y12 and Y13 hold a row of in.
#define LOAD(row, left, right) VMOVUPS (row*ROW_BYTES)(DI), left; VMOVUPS (row*ROW_BYTES+32)(DI), right
#define STORE(row, left, right) VMOVUPS left, (row*ROW_BYTES)(DI); VMOVUPS right, (row*ROW_BYTES+32)(DI)
#define ADD(weight, left, right) VBROADCASTSS weight, Y14; VFMADD231PS Y12, Y14, left; VFMADD231PS Y13, Y14, right

// func addTile(out, weights, in *float32, depth int)
TEXT ·addTile(SB), NOSPLIT, $0-32
	MOVQ out+0(FP), DI
	MOVQ weights+8(FP), AX
	MOVQ in+16(FP), SI
	MOVQ depth+24(FP), CX
	LEAQ (CX)(CX*2), DX
	LEAQ (AX)(DX*4), BX // the fourth row of weights
	MOVQ CX, DX
	LOAD(0, Y0, Y1)
	LOAD(1, Y2, Y3)
	LOAD(2, Y4, Y5)
	LOAD(3, Y6, Y7)
	LOAD(4, Y8, Y9)
	LOAD(5, Y10, Y11)

next:
	VMOVUPS (SI), Y12
	VMOVUPS 32(SI), Y13
	ADD((AX), Y0, Y1)
	ADD((AX)(DX*4), Y2, Y3)
	ADD((AX)(DX*8), Y4, Y5)
	ADD((BX), Y6, Y7)
	ADD((BX)(DX*4), Y8, Y9)
	ADD((BX)(DX*8), Y10, Y11)
	ADDQ $4, AX
	ADDQ $4, BX
	ADDQ $ROW_BYTES, SI
	DECQ CX
	JNZ  next

	STORE(0, Y0, Y1)
	STORE(1, Y2, Y3)
	STORE(2, Y4, Y5)
	STORE(3, Y6, Y7)
	STORE(4, Y8, Y9)
	STORE(5, Y10, Y11)
	VZEROUPPER
	RET
