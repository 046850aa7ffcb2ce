package expr

import (
	"encoding/json"
	"math"

	"github.com/cockroachdb/apd/v3"
)

const (
	// maxPlaces is the most decimal places that arithmetic takes or gives. With
	// the range of a float64, it bounds the digits and so the work of one step.
	maxPlaces = 400
	// quotientDigits is the precision of IEEE 754's decimal128.
	quotientDigits = 34

	outOfRange = "is out of the range of arithmetic, which is up to 1e308 and 400 decimal places"
)

// These contexts never change. The first has no precision, and so never rounds.
var (
	exactly  = apd.BaseContext
	inDigits = apd.Context{
		Precision: quotientDigits, Rounding: apd.RoundHalfEven,
		MaxExponent: apd.MaxExponent, MinExponent: apd.MinExponent, Traps: apd.DefaultTraps,
	}
)

// calculateDecimal is arithmetic on what is not, or does not give, a 64-bit integer.
func calculateDecimal(symbol byte, a, b number) (number, string) {
	var x, y, result apd.Decimal
	if !a.toDecimal(&x) || !b.toDecimal(&y) {
		return number{}, outOfRange
	}
	var err error
	switch symbol {
	case '+':
		_, err = exactly.Add(&result, &x, &y)
	case '*':
		_, err = exactly.Mul(&result, &x, &y)
	case '/':
		_, err = inDigits.Quo(&result, &x, &y)
	}
	if err != nil {
		return number{}, outOfRange
	}
	return fromDecimal(&result)
}

// toDecimal sets d to n, and reports false if n has too many places.
func (n number) toDecimal(d *apd.Decimal) bool {
	if n.whole {
		d.Coeff.SetUint64(n.magnitude)
		d.Negative = n.negative
		return true
	}
	// A price needs no text: if so few digits give this float, they are its shortest decimal.
	const places = 6
	scaled := math.Round(n.float * math.Pow10(places))
	if n.digits == "" && math.Abs(scaled) < shortLimit && scaled/math.Pow10(places) == n.float {
		d.SetFinite(int64(scaled), -places)
		return true
	}
	exact := n.decimal()
	if len(exact.Digits)-exact.Point > maxPlaces {
		return false
	}
	_, ok := d.Coeff.SetString(exact.Digits, 10)
	d.Negative, d.Exponent = exact.Negative, int32(exact.Point-len(exact.Digits))
	return ok
}

func fromDecimal(d *apd.Decimal) (number, string) {
	d.Reduce(d)
	const exactPowers = 22 // of ten in a float64
	if d.Exponent <= 0 && d.Exponent >= -exactPowers && d.Coeff.IsUint64() && d.Coeff.Uint64() < shortLimit {
		f := float64(d.Coeff.Uint64()) / math.Pow10(-int(d.Exponent))
		if d.Negative {
			f = -f
		}
		n, _ := floating(f)
		return n, ""
	}
	n, ok := parseNumber(json.Number(d.Text('g')))
	if !ok || d.Exponent < -maxPlaces {
		return number{}, outOfRange
	}
	return n, ""
}

// rounded returns n as an integer, by one of apd's ways of rounding.
func (n number) rounded(way apd.Rounder) (number, string) {
	var d, whole, fraction apd.Decimal
	if !n.toDecimal(&d) {
		return number{}, outOfRange
	}
	d.Modf(&whole, &fraction)
	half := fraction.Abs(&fraction).Cmp(apd.New(5, -1))
	if !fraction.IsZero() && way.ShouldAddOne(&whole.Coeff, d.Negative, half) {
		whole.Coeff.Add(&whole.Coeff, apd.NewBigInt(1))
	}
	return fromDecimal(&whole)
}

func (n number) squareRoot() (number, string) {
	var d, root apd.Decimal
	if !n.toDecimal(&d) {
		return number{}, outOfRange
	}
	if _, err := inDigits.Sqrt(&root, &d); err != nil {
		return number{}, "is the root of a negative number"
	}
	return fromDecimal(&root)
}
