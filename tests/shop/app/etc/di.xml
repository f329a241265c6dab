<?xml version="1.0"?>
<config xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
        xsi:noNamespaceSchemaLocation="urn:magento:framework:ObjectManager/etc/config.xsd">
    <preference for="Magento\Framework\Event\ManagerInterface" type="Magento\Framework\Event\Manager"/>
    <preference for="Magento\Framework\App\Config\ScopeConfigInterface" type="Magento\Framework\App\Config"/>
    <preference for="Magento\Framework\App\RequestInterface" type="Magento\Framework\App\Request\Http"/>
</config>
