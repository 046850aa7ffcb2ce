package record

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rungs/rungs/internal/jsonvalue"
)

// AmountScale is the number of Frac units in one Whole.
const AmountScale = 1_000_000_000_000_000_000

const amountDigits = 18

var errAmountTooLarge = errors.New("is 10^18 or more")

// An Amount is an exact decimal: Whole + Frac/AmountScale. It is two integers
// so that any database can add and compare it without rounding.
type Amount struct {
	// Whole is rounded down, so that -0.25 has Whole -1.
	Whole int64 `json:"whole"`
	// Frac is at least 0 and less than AmountScale.
	Frac int64 `json:"frac"`
}

// AmountOf converts a JSON number that is not negative and is below 10^18. It
// rounds up past 18 decimals, so that nothing is ever charged as nothing.
func AmountOf(number any) (Amount, error) {
	d, ok := jsonvalue.DecimalOf(number)
	switch {
	case !ok:
		return Amount{}, errors.New("is not a number")
	case d.Negative:
		return Amount{}, errors.New("is negative")
	case d.Point > amountDigits:
		return Amount{}, errAmountTooLarge
	}
	var a Amount
	for i := d.Point - amountDigits; i < d.Point+amountDigits; i++ {
		part, digit := &a.Whole, int64(0)
		if i >= d.Point {
			part = &a.Frac
		}
		if 0 <= i && i < len(d.Digits) {
			digit = int64(d.Digits[i] - '0')
		}
		*part = *part*10 + digit
	}
	if len(d.Digits) > d.Point+amountDigits {
		a = a.Add(Amount{Frac: 1})
	}
	if a.Whole >= AmountScale {
		return Amount{}, errAmountTooLarge
	}
	return a, nil
}

// Add returns a + b. A sum past the range of Whole stops at its end: if it
// wrapped round, a budget that is overspent would look empty.
func (a Amount) Add(b Amount) Amount {
	frac := a.Frac + b.Frac
	whole := a.Whole + b.Whole + frac/AmountScale
	switch {
	case a.Whole >= 0 && b.Whole >= 0 && whole < 0:
		return Amount{math.MaxInt64, AmountScale - 1}
	case a.Whole < 0 && b.Whole < 0 && whole >= 0:
		return Amount{math.MinInt64, 1}
	}
	return Amount{whole, frac % AmountScale}
}

// Neg returns -a.
func (a Amount) Neg() Amount {
	if a.Frac == 0 {
		return Amount{Whole: -a.Whole}
	}
	return Amount{-a.Whole - 1, AmountScale - a.Frac}
}

// Compare returns -1, 0 or 1 as a is less than, equal to or more than b.
func (a Amount) Compare(b Amount) int {
	return cmp.Or(cmp.Compare(a.Whole, b.Whole), cmp.Compare(a.Frac, b.Frac))
}

// String returns the amount as a decimal with no trailing zeros.
func (a Amount) String() string {
	switch {
	case a.Frac == 0:
		return strconv.FormatInt(a.Whole, 10)
	case a.Whole < 0:
		return "-" + a.Neg().String()
	}
	return strings.TrimRight(fmt.Sprintf("%d.%018d", a.Whole, a.Frac), "0")
}
