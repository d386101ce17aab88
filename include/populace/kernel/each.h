/* The preprocessor loop behind the declaration lists: POP__EACH(M, c, a, b) is M(c, a) M(c, b). */
#ifndef POPULACE_KERNEL_EACH_H
#define POPULACE_KERNEL_EACH_H

#define POP__JOIN(a, b) POP__JOIN_NOW(a, b)
#define POP__JOIN_NOW(a, b) a##b
#define POP__OPEN(...) __VA_ARGS__
#define POP__CALL(M, ...) M(__VA_ARGS__)

#define POP__EACH(M, c, ...) POP__JOIN(POP__EACH_, POP__COUNT(__VA_ARGS__))(M, c, __VA_ARGS__)
#define POP__COUNT(...)                                                                            \
    POP__PICK(__VA_ARGS__, 64, 63, 62, 61, 60, 59, 58, 57, 56, 55, 54, 53, 52, 51, 50, 49, 48, 47, \
              46, 45, 44, 43, 42, 41, 40, 39, 38, 37, 36, 35, 34, 33, 32, 31, 30, 29, 28, 27, 26,  \
              25, 24, 23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, \
              2, 1, 0)
#define POP__PICK(_1, _2, _3, _4, _5, _6, _7, _8, _9, _10, _11, _12, _13, _14, _15, _16, _17, _18, \
                  _19, _20, _21, _22, _23, _24, _25, _26, _27, _28, _29, _30, _31, _32, _33, _34,  \
                  _35, _36, _37, _38, _39, _40, _41, _42, _43, _44, _45, _46, _47, _48, _49, _50,  \
                  _51, _52, _53, _54, _55, _56, _57, _58, _59, _60, _61, _62, _63, _64, n, ...)    \
    n

#define POP__EACH_1(M, c, x) M(c, x)
#define POP__EACH_2(M, c, x, ...) M(c, x) POP__EACH_1(M, c, __VA_ARGS__)
#define POP__EACH_3(M, c, x, ...) M(c, x) POP__EACH_2(M, c, __VA_ARGS__)
#define POP__EACH_4(M, c, x, ...) M(c, x) POP__EACH_3(M, c, __VA_ARGS__)
#define POP__EACH_5(M, c, x, ...) M(c, x) POP__EACH_4(M, c, __VA_ARGS__)
#define POP__EACH_6(M, c, x, ...) M(c, x) POP__EACH_5(M, c, __VA_ARGS__)
#define POP__EACH_7(M, c, x, ...) M(c, x) POP__EACH_6(M, c, __VA_ARGS__)
#define POP__EACH_8(M, c, x, ...) M(c, x) POP__EACH_7(M, c, __VA_ARGS__)
#define POP__EACH_9(M, c, x, ...) M(c, x) POP__EACH_8(M, c, __VA_ARGS__)
#define POP__EACH_10(M, c, x, ...) M(c, x) POP__EACH_9(M, c, __VA_ARGS__)
#define POP__EACH_11(M, c, x, ...) M(c, x) POP__EACH_10(M, c, __VA_ARGS__)
#define POP__EACH_12(M, c, x, ...) M(c, x) POP__EACH_11(M, c, __VA_ARGS__)
#define POP__EACH_13(M, c, x, ...) M(c, x) POP__EACH_12(M, c, __VA_ARGS__)
#define POP__EACH_14(M, c, x, ...) M(c, x) POP__EACH_13(M, c, __VA_ARGS__)
#define POP__EACH_15(M, c, x, ...) M(c, x) POP__EACH_14(M, c, __VA_ARGS__)
#define POP__EACH_16(M, c, x, ...) M(c, x) POP__EACH_15(M, c, __VA_ARGS__)
#define POP__EACH_17(M, c, x, ...) M(c, x) POP__EACH_16(M, c, __VA_ARGS__)
#define POP__EACH_18(M, c, x, ...) M(c, x) POP__EACH_17(M, c, __VA_ARGS__)
#define POP__EACH_19(M, c, x, ...) M(c, x) POP__EACH_18(M, c, __VA_ARGS__)
#define POP__EACH_20(M, c, x, ...) M(c, x) POP__EACH_19(M, c, __VA_ARGS__)
#define POP__EACH_21(M, c, x, ...) M(c, x) POP__EACH_20(M, c, __VA_ARGS__)
#define POP__EACH_22(M, c, x, ...) M(c, x) POP__EACH_21(M, c, __VA_ARGS__)
#define POP__EACH_23(M, c, x, ...) M(c, x) POP__EACH_22(M, c, __VA_ARGS__)
#define POP__EACH_24(M, c, x, ...) M(c, x) POP__EACH_23(M, c, __VA_ARGS__)
#define POP__EACH_25(M, c, x, ...) M(c, x) POP__EACH_24(M, c, __VA_ARGS__)
#define POP__EACH_26(M, c, x, ...) M(c, x) POP__EACH_25(M, c, __VA_ARGS__)
#define POP__EACH_27(M, c, x, ...) M(c, x) POP__EACH_26(M, c, __VA_ARGS__)
#define POP__EACH_28(M, c, x, ...) M(c, x) POP__EACH_27(M, c, __VA_ARGS__)
#define POP__EACH_29(M, c, x, ...) M(c, x) POP__EACH_28(M, c, __VA_ARGS__)
#define POP__EACH_30(M, c, x, ...) M(c, x) POP__EACH_29(M, c, __VA_ARGS__)
#define POP__EACH_31(M, c, x, ...) M(c, x) POP__EACH_30(M, c, __VA_ARGS__)
#define POP__EACH_32(M, c, x, ...) M(c, x) POP__EACH_31(M, c, __VA_ARGS__)
#define POP__EACH_33(M, c, x, ...) M(c, x) POP__EACH_32(M, c, __VA_ARGS__)
#define POP__EACH_34(M, c, x, ...) M(c, x) POP__EACH_33(M, c, __VA_ARGS__)
#define POP__EACH_35(M, c, x, ...) M(c, x) POP__EACH_34(M, c, __VA_ARGS__)
#define POP__EACH_36(M, c, x, ...) M(c, x) POP__EACH_35(M, c, __VA_ARGS__)
#define POP__EACH_37(M, c, x, ...) M(c, x) POP__EACH_36(M, c, __VA_ARGS__)
#define POP__EACH_38(M, c, x, ...) M(c, x) POP__EACH_37(M, c, __VA_ARGS__)
#define POP__EACH_39(M, c, x, ...) M(c, x) POP__EACH_38(M, c, __VA_ARGS__)
#define POP__EACH_40(M, c, x, ...) M(c, x) POP__EACH_39(M, c, __VA_ARGS__)
#define POP__EACH_41(M, c, x, ...) M(c, x) POP__EACH_40(M, c, __VA_ARGS__)
#define POP__EACH_42(M, c, x, ...) M(c, x) POP__EACH_41(M, c, __VA_ARGS__)
#define POP__EACH_43(M, c, x, ...) M(c, x) POP__EACH_42(M, c, __VA_ARGS__)
#define POP__EACH_44(M, c, x, ...) M(c, x) POP__EACH_43(M, c, __VA_ARGS__)
#define POP__EACH_45(M, c, x, ...) M(c, x) POP__EACH_44(M, c, __VA_ARGS__)
#define POP__EACH_46(M, c, x, ...) M(c, x) POP__EACH_45(M, c, __VA_ARGS__)
#define POP__EACH_47(M, c, x, ...) M(c, x) POP__EACH_46(M, c, __VA_ARGS__)
#define POP__EACH_48(M, c, x, ...) M(c, x) POP__EACH_47(M, c, __VA_ARGS__)
#define POP__EACH_49(M, c, x, ...) M(c, x) POP__EACH_48(M, c, __VA_ARGS__)
#define POP__EACH_50(M, c, x, ...) M(c, x) POP__EACH_49(M, c, __VA_ARGS__)
#define POP__EACH_51(M, c, x, ...) M(c, x) POP__EACH_50(M, c, __VA_ARGS__)
#define POP__EACH_52(M, c, x, ...) M(c, x) POP__EACH_51(M, c, __VA_ARGS__)
#define POP__EACH_53(M, c, x, ...) M(c, x) POP__EACH_52(M, c, __VA_ARGS__)
#define POP__EACH_54(M, c, x, ...) M(c, x) POP__EACH_53(M, c, __VA_ARGS__)
#define POP__EACH_55(M, c, x, ...) M(c, x) POP__EACH_54(M, c, __VA_ARGS__)
#define POP__EACH_56(M, c, x, ...) M(c, x) POP__EACH_55(M, c, __VA_ARGS__)
#define POP__EACH_57(M, c, x, ...) M(c, x) POP__EACH_56(M, c, __VA_ARGS__)
#define POP__EACH_58(M, c, x, ...) M(c, x) POP__EACH_57(M, c, __VA_ARGS__)
#define POP__EACH_59(M, c, x, ...) M(c, x) POP__EACH_58(M, c, __VA_ARGS__)
#define POP__EACH_60(M, c, x, ...) M(c, x) POP__EACH_59(M, c, __VA_ARGS__)
#define POP__EACH_61(M, c, x, ...) M(c, x) POP__EACH_60(M, c, __VA_ARGS__)
#define POP__EACH_62(M, c, x, ...) M(c, x) POP__EACH_61(M, c, __VA_ARGS__)
#define POP__EACH_63(M, c, x, ...) M(c, x) POP__EACH_62(M, c, __VA_ARGS__)
#define POP__EACH_64(M, c, x, ...) M(c, x) POP__EACH_63(M, c, __VA_ARGS__)

#endif
