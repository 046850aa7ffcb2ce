package guards

// A Refusal is the error by which a check says no. Its text is the reason.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// An Opinion is a model's answer. No opinion undoes a refusal or a hold.
type Opinion string

// The opinions. Any other counts as a failure.
const (
	OpinionPass   Opinion = "pass"
	OpinionAsk    Opinion = "ask"
	OpinionRefuse Opinion = "refuse"
)
