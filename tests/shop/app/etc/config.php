<?php

return [
    'modules' => [
        'Magento_Backend' => 1,
        'Kettle_Catalog' => 1,
        'Kettle_Shipping' => 1,
        'Kettle_Checkout' => 1,
        'Teahouse_GiftWrap' => 0,
        'Teahouse_Loyalty' => 1,
    ],
];
