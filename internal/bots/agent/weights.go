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
	ruffWorth
	lengthWorth

	overTrumpLast // how much an unseen card threatens a card in hand
	overTrumpEarly
	overPlainLast
	overPlainEarly
	overNoTrump
	overLong
	ruffLast
	ruffEarly
	wizardThreat

	overNow // the same, for the card on the table
	ruffNow
	wizardNow
	overSated // from a seat that wants no more tricks
	ruffSated
	reachNow // how much these threats grow with the size of the hands

	bidScale
	bidShift
	bidShare
	bidShareNoTrump
	bidJester
	bidDeference
	lateDeference
	leadBonus

	lostBid
	slack
	surplusCost
	surplusAtZero
	playShare
	spareShare
	takeEarly
	takeLast

	keepJester // "sated" is the value for a seat that wants no more tricks
	keepJesterSated
	keepWizard
	keepWizardSated
	keepTrump
	keepTrumpSated
	shedHigh
	shedHighSated
	shedDoubt
	shedBare
	shedShort
	shedShortNoTrump

	weightCount
)

// StartingWeights are where tuning starts: guesses, rounded off after shorter runs of the tuner.
var StartingWeights = Weights{
	wizardWorth: 1.2, trumpWorthLast: 2.1, trumpWorthEarly: 0.98, plainWorthLast: 0.1, plainWorthEarly: 1.4, noTrumpBoost: 0.77,
	ruffWorth: 0.03, lengthWorth: 0,
	overTrumpLast: 1.7, overTrumpEarly: 2.3, overPlainLast: 2.2, overPlainEarly: 15, overNoTrump: 0.96, overLong: 0.2,
	ruffLast: 1.3, ruffEarly: 1.9, wizardThreat: 0.64,
	overNow: 5.1, ruffNow: 0.11, wizardNow: 1.7, overSated: 1.9, ruffSated: 0.08, reachNow: 0.5,
	bidScale: 0.88, bidShift: -0.3, bidShare: 0.32, bidShareNoTrump: 0.04, bidJester: 0.26, bidDeference: 0.17,
	lateDeference: 0.16, leadBonus: 0.28,
	lostBid: 1.6, slack: 0.05, surplusCost: 0.46, surplusAtZero: 0.63, playShare: -0.04, spareShare: 0.27,
	takeEarly: 0.23, takeLast: 0.27,
	keepJester: 0.21, keepJesterSated: 0.43, keepWizard: 0.28, keepWizardSated: -0.05, keepTrump: 0.08, keepTrumpSated: -0.06,
	shedHigh: -0.01, shedHighSated: 0.13, shedDoubt: 0.37, shedBare: 0.09, shedShort: 0.04, shedShortNoTrump: 0.04,
}
