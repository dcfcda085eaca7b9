.PHONY: bench-policy soak-policy

bench-policy: z3 ## Time the evaluation and the comparison of policies
	go test -run '^$$' -bench 'Evaluate|Compare' ./internal/policy ./internal/smt

soak-policy: z3 ## Check the comparison against brute force on 8,000 random pairs
	go test -timeout 1h -v -run AgreesWithBruteForce ./internal/smt -pairs 2000
