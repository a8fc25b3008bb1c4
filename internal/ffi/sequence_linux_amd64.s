#include "go_asm.h"
#include "textflag.h"

GLOBL ·sequenceAddress(SB), NOPTR|RODATA, $8
DATA ·sequenceAddress(SB)/8, $sequence<>(SB)

// size_t sequence(Step *steps, size_t count), for count > 0.
// The frame has four arguments and three saved registers, which with the return
// address keep the stack aligned to 16 bytes.
TEXT sequence<>(SB), NOSPLIT|NOFRAME, $0
	ADJSP $56
	MOVQ  BX, 32(SP)
	MOVQ  R12, 40(SP)
	MOVQ  R13, 48(SP)
	MOVQ  DI, BX      // the step
	MOVQ  SI, R12     // count
	XORL  R13, R13    // steps that have succeeded

next:
	MOVQ   (Step_Args+0)(BX), DI
	MOVQ   (Step_Args+8)(BX), SI
	MOVQ   (Step_Args+16)(BX), DX
	MOVQ   (Step_Args+24)(BX), CX
	MOVQ   (Step_Args+32)(BX), R8
	MOVQ   (Step_Args+40)(BX), R9
	MOVUPS (Step_Args+48)(BX), X0
	MOVUPS (Step_Args+64)(BX), X1
	MOVUPS X0, 0(SP)
	MOVUPS X1, 16(SP)
	MOVQ   Step_Func(BX), R10
	XORL   AX, AX                 // no floating-point arguments
	CALL   R10
	MOVQ   AX, Step_Result(BX)
	TESTL  AX, AX
	JNE    done
	ADDQ   $Step__size, BX
	INCQ   R13
	CMPQ   R13, R12
	JB     next

done:
	MOVQ  R13, AX
	MOVQ  32(SP), BX
	MOVQ  40(SP), R12
	MOVQ  48(SP), R13
	ADJSP $-56
	RET
