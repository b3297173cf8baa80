package agent

// Weights are the numbers in Heuristic's estimates, in the order of the constants below.
type Weights [weightCount]float64

// "Last" is the value with one trick left, and "early" the limit with many.
const (
	wizardWorth = iota
	trumpWorthLast
	trumpWorthEarly
	plainWorthLast
	plainWorthEarly
	noTrumpBoost

	overTrumpLast // how much an unseen card threatens a card in hand
	overTrumpEarly
	overPlainLast
	overPlainEarly
	ruffLast
	ruffEarly
	wizardThreat

	overNow // the same, for the card on the table
	ruffNow
	wizardNow

	bidScale
	bidShift
	bidDeference
	leadBonus

	lostBid
	surplusCost
	takeEarly
	keepJester
	keepWizard
	shedDoubt
	shedShort

	weightCount
)

// StartingWeights are the guesses that tuning starts from.
var StartingWeights = Weights{
	wizardWorth: 1, trumpWorthLast: 1, trumpWorthEarly: 1, plainWorthLast: 0.6, plainWorthEarly: 0.9, noTrumpBoost: 1,
	overTrumpLast: 1, overTrumpEarly: 1.5, overPlainLast: 1, overPlainEarly: 4, ruffLast: 1, ruffEarly: 0.4, wizardThreat: 0.5,
	overNow: 2, ruffNow: 0.4, wizardNow: 0.6,
	bidScale: 1, bidShift: 0, bidDeference: 0.1, leadBonus: 0.1,
	lostBid: 0.5, surplusCost: 1, takeEarly: 0.1, keepJester: 0.2, keepWizard: 0.2, shedDoubt: 0.5, shedShort: 0.05,
}

// TunedWeights are the weights in use.
var TunedWeights = StartingWeights
