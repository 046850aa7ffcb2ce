package expr

// These build one fastOperand from others, and give nil if any of them is nil.

func constant[T any](n *node) fastOperand[T] {
	literal, ok := n.literal.(T)
	if !ok {
		return nil
	}
	return func(*Input) (T, bool) { return literal, true }
}

func asserted[T any](read fastOperand[any]) fastOperand[T] {
	if read == nil {
		return nil
	}
	return func(in *Input) (T, bool) {
		v, _ := read(in)
		value, ok := v.(T)
		return value, ok
	}
}

func mapped[A, R any](operand fastOperand[A], apply func(A) (R, bool)) fastOperand[R] {
	if operand == nil {
		return nil
	}
	return func(in *Input) (result R, ok bool) {
		if a, ok := operand(in); ok {
			return apply(a)
		}
		return result, false
	}
}

func combined[A, B, R any](left fastOperand[A], right fastOperand[B], apply func(A, B) (R, bool)) fastOperand[R] {
	if left == nil || right == nil {
		return nil
	}
	return func(in *Input) (result R, ok bool) {
		if a, ok := left(in); ok {
			if b, ok := right(in); ok {
				return apply(a, b)
			}
		}
		return result, false
	}
}
