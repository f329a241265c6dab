<?xml version="1.0"?>
<config>
    <system>
        <section id="tea">
            <group id="warmer">
                <field id="login" type="password"><label>Login</label></field>
            </group>
        </section>
    </system>
</config>
