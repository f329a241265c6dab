<?php

namespace Rival\First;

use Magento\Framework\Encryption\EncryptorInterface;

class Vault
{
    public function __construct(EncryptorInterface $encryptor)
    {
    }
}
