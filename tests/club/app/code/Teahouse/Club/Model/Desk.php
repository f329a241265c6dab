<?php

namespace Teahouse\Club\Model;

use Magento\Framework\App\Config\ScopeConfigInterface;
use Magento\Framework\Event\ManagerInterface;

class Desk
{
    private const ISSUED = 'club_card_issued';
    private const GROUP = 'club/cards';

    public function __construct(
        private CardFactory $cards,
        private ManagerInterface $events,
        private ScopeConfigInterface $config
    ) {
    }

    /** @return Card */
    public function issue()
    {
        $card = $this->cards->create(['slots' => 3]);
        $this->events->dispatch(self::ISSUED, ['card' => $card]);
        return $card;
    }

    public function tryOut($anything, Album $album): string
    {
        $card = new Card(slots: 4);
        $card->addStamp();
        $anything->addStamp();
        $album->addStamp();
        return 'Teahouse\\Club\\Model\\Card';
    }

    public function isOpen(): bool
    {
        return $this->config->getValue('club/cards/enabled')
            && $this->config->getValue(self::GROUP . '/enabled');
    }
}
