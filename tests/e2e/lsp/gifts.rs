//! A module with one of each thing that the editor's features tell of.

use crate::support::Shop;
use crate::support::sketch::draw;

pub const DI: &str = "app/code/Lab/Gift/etc/di.xml";
pub const EVENTS: &str = "app/code/Lab/Gift/etc/events.xml";
pub const WRAPPER: &str = "app/code/Lab/Gift/Model/Wrapper.php";
pub const PLUGIN: &str = "app/code/Lab/Gift/Plugin/Log.php";
pub const LAYOUT: &str = "app/code/Lab/Gift/view/frontend/layout/checkout_cart_index.xml";
pub const TEMPLATE: &str = "app/code/Lab/Gift/view/frontend/templates/gift.phtml";
pub const SCRIPT: &str = "app/code/Lab/Gift/view/frontend/web/js/lid.js";
pub const SCHEMA: &str = "app/code/Lab/Gift/etc/schema.graphqls";
pub const DICTIONARY: &str = "app/code/Lab/Gift/i18n/de_DE.csv";

const SKETCH: &str = r#"
--- Lab_Gift/Api/WrapperInterface.php
interface WrapperInterface
{
    /**
     * @param string $paper
     * @return int
     */
    public function wrap(string $paper): int;
}
--- Lab_Gift/Model/Wrapper.php
use Magento\Framework\App\Config\ScopeConfigInterface;
use Magento\Framework\Event\ManagerInterface;
class Wrapper implements \Lab\Gift\Api\WrapperInterface
{
    public function __construct(
        private ManagerInterface $events,
        private ?ScopeConfigInterface $config = null,
        private array $papers = []
    ) {
    }

    public function wrap(string $paper): int
    {
        $this->events->dispatch('gift_wrapped', ['paper' => $paper]);
        return $this->price();
    }

    public function price(?\Kettle\Checkout\Model\Cart $cart = null): int
    {
        return (int) $this->config->getValue('gift/wrap/price');
    }
}
--- Lab_Gift/Model/Counter.php
class Counter
{
    public function __construct(private \Lab\Gift\Api\WrapperInterface $wrapper) {}

    public function serve() { return $this->wrapper->wrap('red'); }
}
--- Lab_Gift/Plugin/Log.php
use Kettle\Checkout\Model\Cart;
class Log {
    public function afterWrap($subject, $result) { return $result; }
}
--- Lab_Gift/Plugin/Guard.php
class Guard
{
    public function aroundWrap($subject, callable $proceed, $paper) { return $proceed($paper); }
}
--- Lab_Gift/Observer/Count.php
class Count implements \Magento\Framework\Event\ObserverInterface
{
    public function execute(\Magento\Framework\Event\Observer $observer) {}
}
--- Lab_Gift/etc/di.xml
<preference for="Lab\Gift\Api\WrapperInterface" type="Lab\Gift\Model\Wrapper"/>
<virtualType name="fancyWrapper" type="Lab\Gift\Model\Wrapper"/>
<type name="Lab\Gift\Model\Wrapper">
    <plugin name="log" type="Lab\Gift\Plugin\Log" sortOrder="20"/>
    <plugin name="guard" type="Lab\Gift\Plugin\Guard" sortOrder="10"/>
    <arguments>
        <argument name="papers" xsi:type="array">
            <item name="red" xsi:type="string">`[a](b)` &lt;img></item>
        </argument>
    </arguments>
</type>
<type name="Lab\Gift\Model\Counter">
    <arguments><argument name="wrapper" xsi:type="object">fancyWrapper</argument></arguments>
</type>
--- Lab_Gift/etc/events.xml
<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="urn:magento:framework:Event/etc/events.xsd">
    <event name="gift_wrapped">
        <observer name="count" instance="Lab\Gift\Observer\Count"/>
    </event>
</config>
--- Lab_Gift/etc/webapi.xml
<?xml version="1.0"?>
<routes>
    <route url="/V1/gifts" method="POST">
        <service class="Lab\Gift\Api\WrapperInterface" method="wrap"/>
        <resources><resource ref="self"/></resources>
    </route>
</routes>
--- Lab_Gift/etc/config.xml
<default><gift><wrap><price>3</price></wrap></gift></default>
--- Lab_Gift/etc/adminhtml/system.xml
<system>
    <tab id="lab"><label>Lab</label></tab>
    <section id="gift" showInDefault="1"><label>Gifts</label><tab>lab</tab><resource>Magento_Backend::admin</resource>
        <group id="wrap" showInDefault="1"><label>Wrapping</label>
            <field id="price" showInDefault="1"><label>Price</label></field>
        </group>
    </section>
</system>
--- Lab_Gift/etc/schema.graphqls
type Gift {
    paper: String
}
type Hamper {
    gift: Gift
}
--- Lab_Gift/i18n/de_DE.csv
"Wrap it","Einpacken"
--- Lab_Gift/view/frontend/layout/checkout_cart_index.xml
<?xml version="1.0"?>
<page xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
    <body>
        <referenceContainer name="content">
            <block name="gift" template="Lab_Gift::gift.phtml" ifconfig="gift/wrap/price" after="loyalty.hint"/>
            <block name="gift.card" template="Lab_Gift::card.phtml"/>
        </referenceContainer>
    </body>
</page>
--- Lab_Gift/view/frontend/templates/gift.phtml
<p>🎁 <?= __('Wrap it') ?></p>
--- Lab_Gift/view/frontend/templates/card.phtml
<p>With love</p>
--- app/design/frontend/Teahouse/green/Lab_Gift/templates/gift.phtml
<p>Green</p>
--- Lab_Gift/view/frontend/web/js/lid.js
define(['Kettle_Checkout/js/quantity'], function (quantity) { return quantity; });
--- vendor/magento/framework/Event/etc/events.xsd
<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
    <xs:element name="config"><xs:complexType><xs:sequence>
        <xs:element name="event" maxOccurs="unbounded"><xs:complexType>
            <xs:sequence><xs:element name="observer" maxOccurs="unbounded"><xs:complexType>
                <xs:attribute name="name" use="required"/>
                <xs:attribute name="instance"/>
                <xs:attribute name="disabled" type="xs:boolean"/>
            </xs:complexType></xs:element></xs:sequence>
            <xs:attribute name="name" use="required"/>
        </xs:complexType></xs:element>
    </xs:sequence></xs:complexType></xs:element>
</xs:schema>
"#;

pub fn gifts() -> Shop {
    let shop = Shop::new();
    draw(&shop, SKETCH);
    shop
}
