<?php

namespace Teahouse\Loyalty\Model;

/** The reward points that a customer has collected. */
class PointsBalance
{
    public const MEMBER_THRESHOLD = 100;

    private int $points = 0;

    /** Awards one point for each whole euro spent. */
    public function earn(float $amount): void
    {
        $this->points += (int) $amount;
    }

    public function isMember(): bool
    {
        return $this->points >= self::MEMBER_THRESHOLD;
    }

    public function reset(): void
    {
        $this->points = 0;
    }
}
