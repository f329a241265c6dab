<?xml version="1.0"?>
<ruleset name="magesnap">
    <file>../indexer/src</file>
    <file>../refactor/src</file>
    <file>../tests</file>
    <arg name="extensions" value="php"/>
    <rule ref="PSR12">
        <!-- The script that judges a shop is piped to PHP, so it must be one file. -->
        <exclude name="PSR1.Files.SideEffects"/>
        <!-- Magento reads properties such as $_eventPrefix by name. -->
        <exclude name="PSR2.Classes.PropertyDeclaration.Underscore"/>
    </rule>
</ruleset>
