// Train rebuilds the Classifier's weights from a folder that holds
// tools/mcp-tools.jsonl and tools/iam-actions.jsonl, or scores the method on
// servers left out of training.
//
//	go run ./ladder/classify/train -o ladder/classify/weights.txt FOLDER
//	go run ./ladder/classify/train -score FOLDER
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
)

func main() {
	if err := run(os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "train:", err)
		os.Exit(1)
	}
}

func run(args []string, stdout io.Writer) error {
	flags := flag.NewFlagSet("train", flag.ExitOnError)
	output := flags.String("o", "", "write the weights to this `file`")
	score := flags.Bool("score", false, "print the scores on servers left out of training")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() != 1 || *output == "" && !*score {
		return errors.New("give -o FILE or -score, and then the data folder")
	}
	data, err := load(os.DirFS(flags.Arg(0)))
	if err != nil {
		return fmt.Errorf("in %s: %w", flags.Arg(0), err)
	}
	if *output != "" {
		if err := os.WriteFile(*output, []byte(train(data)), 0o644); err != nil {
			return err
		}
	}
	if *score {
		_, err = io.WriteString(stdout, report(crossValidate(data)))
	}
	return err
}
