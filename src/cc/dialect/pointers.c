/* What nvcc lets a program do with pointers, at the price of a warning. */
#include "cc/dialect/repairs.h"

/* An operand of our own goes next to the operator, and binds as the operator does. */
bool hd_repair_void_arithmetic(const HdFault *fault) {
    bool repaired = hd_token_is(hd_token_step(fault->at, -3), "InBytes");
    if (!hd_token_is(fault->at, "+ -") || repaired) return false;
    HdToken next = hd_token_step(fault->at, 1);
    if (hd_token_is(next, "=")) hd_token_insert_after(next, " ::__heddle::InBytes() = ");
    else if (hd_token_is(next, hd_token_text(fault->at))) return false;
    else hd_token_insert_before(fault->at, "+ ::__heddle::InBytes() ");
    return true;
}

/* pointer > 0 */
bool hd_repair_pointer_order(const HdFault *fault) {
    HdToken zero = hd_token_step(fault->at, 1);
    if (hd_token_is(zero, "=")) zero.index++;
    return hd_token_is(fault->at, "< >") && hd_token_is(zero, "0 NULL") &&
           (hd_token_insert_before(zero, "(void *)"), true);
}

/* (unsigned)pointer */
bool hd_repair_pointer_truncation(const HdFault *fault) {
    return hd_token_is(fault->at, "(") &&
           (hd_token_insert_after(hd_token_partner(fault->at), "(size_t)"), true);
}
