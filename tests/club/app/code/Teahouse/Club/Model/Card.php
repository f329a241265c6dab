<?php

namespace Teahouse\Club\Model;

use Teahouse\Club\Api\CardInterface;

class Card implements CardInterface, \Countable
{
    /** @var Stamp[] */
    protected array $stamps = [];

    private array $labels;

    /** @param int $slots */
    public function __construct(protected int $slots = 10, string $title = '')
    {
        $this->labels = [$title, "$slots slots", '$slots'];
    }

    public function addStamp(): int
    {
        $this->stamps[] = new Stamp();
        return $this->slots - $this->count();
    }

    public function count(): int
    {
        return count($this->stamps);
    }
}
