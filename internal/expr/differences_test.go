package expr

import (
	"regexp"
	"slices"
	"strings"
)

// A difference is a row of the table of differences in docs/conditions.md.
type difference struct {
	row      string
	explains func(trial) bool
}

// refused explains the tests that end in a fault of this form.
func refused(pattern string) func(trial) bool {
	fault := regexp.MustCompile(pattern)
	return func(t trial) bool { return fault.MatchString(t.fault) }
}

// answered explains tests that give another value, each by its name.
func answered(names string) func(trial) bool {
	return func(t trial) bool { return t.fault == "" && slices.Contains(strings.Fields(names), t.Name) }
}

var differences = []difference{
	{"`==`, `!=` and `in` across types", refused(`compares .* with|is compared with`)},
	{"`null`", refused(`null counts as absent|it lacks (null|params)|"null_type"`)},
	{"Keys of a map", refused(`^[-\w.]+ is a (number|bool), where a string is needed|^in cannot be applied to .* \(a map\)`)},
	{"`1.0 / 0.0`, NaN, infinities", refused(`division by zero|^double\("(NaN|-?Infinity)"\)|e\+307 is out of the range`)},
	{"Number types", answered(`eq_diff neq_diff unary_minus_no_overload negative_no_overload dyn_error`)},
	{"Fractions", answered(`fp_underflow`)},
	{"Large integers", answered(`
		not_gt_dyn_int_small_lossy_double not_gt_dyn_big_double_int gte_dyn_int_big_lossy_double gte_dyn_small_double_int
		not_lt_dyn_int_big_lossy_double not_lt_dyn_small_double_int lte_dyn_int_small_lossy_double lte_dyn_big_double_int
		int_range uint_range double_big_precision double_int_max_range double_int_min_range`)},
	{"Overflow", answered(`
		int64_overflow_positive int64_overflow_negative int64_overflow_add_negative int64_overflow_sub_positive
		int64_min_negate int64_min_negate_mul int64_min_negate_div int64_overflow_mul_positive int64_overflow_mul_negative
		uint64_overflow_positive uint64_overflow_negative uint64_overflow_mul_positive int_overflow`)},
	{"`indexOf` from past the end", answered(`indexof_out_of_range lastindexof_out_of_range`)},
	{"Names with dots, and containers", func(t trial) bool {
		if strings.Contains(t.fault, `unknown name ".`) {
			return true
		}
		for name := range t.Bindings {
			if strings.Contains(name, ".") {
				return true
			}
		}
		return false
	}},
	{"A fault in a part that is never evaluated", func(t trial) bool {
		isSettled := strings.Contains(t.Expr, "||") || strings.Contains(t.Expr, "&&")
		return t.DisableCheck && isSettled && refused(`^unknown (name|function)|where a bool is needed`)(t)
	}},
}
